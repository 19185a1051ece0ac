"""As much of Protocol Buffers as Anki's settings need."""

from collections import defaultdict

_FIXED_SIZES = {1: 8, 5: 4}
_VARINT, _BYTES = 0, 2


class Message:
    """Raises `ValueError` if the bytes are no message."""

    def __init__(self, data: bytes) -> None:
        self._data, self._position = data, 0
        self._numbers: dict[int, int] = {}
        self._strings: dict[int, list[bytes]] = defaultdict(list)
        while self._position < len(data):
            field, kind = divmod(self._varint(), 8)
            if kind == _VARINT:
                self._numbers[field] = self._varint()
            elif kind == _BYTES or kind in _FIXED_SIZES:
                self._strings[field].append(self._take(_FIXED_SIZES.get(kind) or self._varint()))
            else:
                raise ValueError("a setting cannot be decoded")

    def _take(self, size: int) -> bytes:
        self._position += size
        if self._position > len(self._data):
            raise ValueError("a setting is cut off")
        return self._data[self._position - size : self._position]

    def _varint(self) -> int:
        value = 0
        for shift in range(0, 70, 7):
            (byte,) = self._take(1)
            value |= (byte & 0x7F) << shift
            if byte < 0x80:
                return value
        raise ValueError("a number in a setting is too long")

    def number(self, field: int) -> int:
        return self._numbers.get(field, 0)

    def text(self, field: int) -> str:
        return b"".join(self._strings[field][-1:]).decode("utf-8", "replace")

    def messages(self, field: int) -> list["Message"]:
        return list(map(Message, self._strings[field]))

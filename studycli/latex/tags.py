"""A fast stand-in for `StrEnum`, for the kinds of atom and the operators, which every walk over a formula tests."""

from typing import Any, Self


class Tag(str):
    """Like `StrEnum`, with a member for each annotation. Looking up an enum's members took a fifth of a check."""

    __slots__ = ()

    def __init_subclass__(cls) -> None:
        for name in cls.__annotations__:
            setattr(cls, name, cls(name.lower()))

    @classmethod
    def members(cls) -> list[Self]:
        return [getattr(cls, name) for name in cls.__annotations__]

    def __reduce__(self) -> tuple[Any, ...]:
        """Members are compared with `is`, so a copy must be the member itself."""
        return getattr, (type(self), self.upper())

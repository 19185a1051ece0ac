"""Find the key under which a setting holds a name, however the name is spelt."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from studycli.latex.symbols import styled
from studycli.maths.names import ABOVE, Ref, is_bold, plain, wholes
from studycli.maths.setting.givens import FAMILY, OPTIMAL, Sampled, Solved, is_family

if TYPE_CHECKING:
    from studycli.maths.setting.instances import Setting


def fonts(name: str) -> list[str]:
    """A name as written, then in the other weight: 𝐚 is the vector of the a_n."""
    return [name, plain(name) if is_bold(name) else styled(name[0], "bold") + name[1:]]


def own_keys(ref: Ref) -> list[str]:
    """The keys of a name that is no part of an array, such as w or w_0."""
    return [] if is_family(ref) else [Ref(font, ref.indices).key for font in fonts(ref.name.replace(ABOVE, ""))]


def spellings(ref: Ref) -> Iterator[str]:
    """The keys under which the value of a name may be kept, the likeliest first."""
    name = ref.name.replace(ABOVE, "")
    yield from own_keys(ref)
    if ref.indices:
        yield name + FAMILY
        yield from (whole for whole in wholes(name) if whole[0].isupper() == name[0].isupper() or ref.indices[1:])
    yield from (font + FAMILY for font in fonts(name))


def provided(ref: Ref, setting: "Setting") -> str | None:
    """The key under which a setting holds a name. A star on what was solved for changes nothing."""
    for key in spellings(ref):
        given = setting.providers.get(key)
        is_vectors = key.endswith(FAMILY) and isinstance(given, Sampled) and given.declared.rank
        if given and (ref.indices or not is_vectors):
            return key
    if OPTIMAL in ref.name and (unstarred := provided(Ref(ref.name.replace(OPTIMAL, ""), ref.indices), setting)):
        return unstarred if isinstance(setting.providers[unstarred], Solved) else None
    return None

"""The kinds of file that hold notes. Each is a module with `fits` and `read`, which take a `File`."""

from types import ModuleType

from studycli.notes.document import Contents
from studycli.notes.formats import markdown, notebook, tex
from studycli.notes.formats.anki import collection, crowdanki, package, text
from studycli.notes.formats.file import File

# The first that fits a file reads it.
_FORMATS: tuple[ModuleType, ...] = (package, collection, crowdanki, notebook, text, tex, markdown)


def read_file(file: File) -> Contents:
    """Raises `StudyError` if it cannot be read, or is of no kind that holds notes."""
    contents: Contents = next(each for each in _FORMATS if each.fits(file)).read(file)
    return contents

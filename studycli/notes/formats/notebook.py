"""The Markdown cells of a Jupyter notebook. A place in it is a cell, and code cells count too."""

import re
from dataclasses import replace
from itertools import accumulate

from studycli.notes.document import NOTEBOOK, Contents
from studycli.notes.formats.file import File
from studycli.notes.formats.markdown import contents_of
from studycli.source import Source

_START = re.compile(rb'\s*\{\s*"(?:cells"\s*:\s*\[|nbformat"\s*:)')
_FORMAT = 4
# In place of a code cell, so that a card ends there.
_RULE = "\n---\n"


def fits(file: File) -> bool:
    return file.suffix == ".ipynb" or bool(_START.match(file.head))


def read(file: File) -> Contents:
    try:
        if (version := file.json.get("nbformat", _FORMAT)) != _FORMAT:
            raise file.refusal(f"only notebooks of format {_FORMAT} are read, and this has format {version!s:.10}")
        cells = ["".join(each["source"]) if each["cell_type"] == "markdown" else _RULE for each in file.json["cells"]]
    except (AttributeError, KeyError, TypeError) as error:
        raise file.refusal("this notebook is damaged: its cells cannot be found") from error
    # A line break comes first, so that a rule which opens the first cell is no front matter.
    cells = ["\n" + re.sub("\r\n?", "\n", each).encode("utf-8", "replace").decode() + "\n" for each in cells]
    starts = (0, *accumulate(map(len, cells[:-1])))
    contents = contents_of(Source(file.path, "".join(cells), starts, part="cell"), file.folder, file.dialect)
    contents.documents = [replace(each, format=NOTEBOOK) for each in contents.documents]
    return contents

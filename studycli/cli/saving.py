"""Write a deck that a command has made."""

from pathlib import Path

from studycli.source import StudyError, replacing


def refuse_to_overwrite(output: Path, force: bool) -> None:
    if output.exists() and not force:
        raise StudyError(f"{output}: it exists already; pass --force to overwrite it")


def save(text: str, output: Path) -> None:
    try:
        with replacing(output.resolve()) as file:
            file.write(text.encode("utf-8", "replace"))
    except OSError as error:
        raise StudyError(f"{output}: cannot write it: {error.strerror}") from error

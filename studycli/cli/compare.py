from studycli.source import StudyError


def compare() -> None:
    """Not available yet."""
    raise StudyError("not available yet")

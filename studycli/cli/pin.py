from studycli.source import StudyError


def pin() -> None:
    """Not available yet."""
    raise StudyError("not available yet")

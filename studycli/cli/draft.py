from studycli.source import StudyError


def draft() -> None:
    """Not available yet."""
    raise StudyError("not available yet")

"""The ways to ask a card."""

from enum import StrEnum


class Mode(StrEnum):
    AUTO = "auto"
    RECALL = "recall"
    TYPE = "type"
    CHOICE = "choice"
    SPOT = "spot"

"""What became of an item."""

from enum import StrEnum


class Status(StrEnum):
    OK = "ok"
    QUARANTINED = "quarantined"
    SKIPPED = "skipped"
    ERROR = "error"
    NOT_RUN = "not_run"
    # Examined and open to review, but not published yet. No index ever holds this one.
    EXAMINED = "examined"

    @property
    def has_text(self) -> bool:
        return self in _WITH_TEXT


_WITH_TEXT = frozenset({Status.OK, Status.QUARANTINED, Status.EXAMINED})


class Mode(StrEnum):
    STERILIZE = "sterilize"
    FLAG = "flag"

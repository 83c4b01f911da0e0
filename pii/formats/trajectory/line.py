"""One trajectory of a corpus, which its source hands over as JSON in UTF-8."""

from pii.formats import trajectory
from pii.formats.shared.document import Budget, Document, Format

NAME = "trajectory.line"


def read(data: bytes, name: str, budget: Budget) -> Document:
    return trajectory.parse(data.decode(), "utf-8")


FORMAT = Format(read, trajectory.write)

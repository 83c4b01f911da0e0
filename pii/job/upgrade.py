"""A job that an earlier Hushmark examined stays usable until it is run again.

Its text and findings come from that version, and today's formats may read its files differently. A
copy therefore stays as long as it matches what the review shows. A copy that has to change is
written only if its file still reads the same, and otherwise it waits for the next run.
"""

from msgspec.structs import replace

from pii.base.errors import ItemError
from pii.formats.shared import registry
from pii.formats.shared.document import Budget, Document

NEEDS_RUN = "an earlier Hushmark examined it, and its copy needs another run"
RUN_AGAIN = (
    "An earlier Hushmark examined this job, and may have missed what this one finds. "
    "Run the job again. Its decisions stay."
)


def as_read_today(stored: Document, original: bytes, name: str) -> Document:
    """The stored segments with a fresh layout, since a format cannot write by an older one's."""
    today = registry.by_name(stored.format).read(original, name, Budget(depth=1))
    if _outline(today) != _outline(stored):
        raise ItemError(NEEDS_RUN)
    return replace(today, segments=stored.segments)


def _outline(document: Document) -> object:
    texts = [segment.text for segment in document.segments]
    return texts, len(document.pages), len(document.unread), document.format, document.suffix

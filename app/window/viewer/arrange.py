"""Choosing the arrangement of an item."""

from app.window.conversation.layout import as_conversation
from app.window.viewer.sections import Arrangement, Section, by_origin
from pii.front.review import ItemView

# The first that takes an item arranges it.
ARRANGEMENTS: tuple[Arrangement, ...] = (as_conversation,)


def arrange(view: ItemView) -> list[Section]:
    arranged = (arrangement(view) for arrangement in ARRANGEMENTS)
    return next(filter(None, arranged), None) or by_origin(view)

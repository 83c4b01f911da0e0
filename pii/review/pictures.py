"""What keeping a picture everywhere would change, before that is decided."""

from pii.review.desk import Desk
from pii.review.reach import Reach


def picture_reach(desk: Desk, picture: str) -> Reach:
    counts = {id: content.pictures.count(picture) for id, content in desk.store.contents().items()}
    items = [i for i in desk.store.items() if i.has_text and counts.get(i.content or "")]
    return Reach(sum(counts[item.content or ""] for item in items), items, 0)

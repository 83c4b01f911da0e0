"""An anchor records the words around a decision's place, so that the place can be found again after
the file is read differently. This module makes the anchors."""

from collections import Counter
from collections.abc import Container, Iterator
from functools import lru_cache

from pii.base.decisions import Action, Approval, Approve, DrawBox, SampleMark, Subject, TextAction
from pii.base.digests import fingerprint
from pii.base.segments import Segment
from pii.formats.shared.document import Document
from pii.job.file_text import FileText, Spot, count_words
from pii.stores.anchors import Anchor, Likeness, PageAnchor, TextAnchor, WordsAnchor
from pii.stores.packing import unpack
from pii.stores.records import Content
from pii.stores.workspace import Workspace

Placed = TextAction | DrawBox | Approval
_CACHED_BLOCKS = 8


def anchor_decisions(store: Workspace, staying: Container[str] = ()) -> None:
    """Call it before the text of any content is replaced or deleted, but for those `staying`."""
    anchoring, named = Anchoring(store), store.anchors.names()
    placed = [one for decision in store.decisions.all() for one in _placed(decision.action)]
    placed += (seen for draw in store.draws.all() for seen in draw.seen)
    for one in placed:
        home = anchoring.home(one)
        is_due = home and home.id not in staying and name_of(one) not in named
        if home and is_due and (anchor := anchoring.anchor(one, home)):
            store.anchors.add({name_of(one): anchor})


def name_of(placed: Placed) -> str:
    match placed:
        case Approval():
            return fingerprint(placed.subject, placed.key, placed.hidden)
        case DrawBox():
            return fingerprint(placed.subject, placed.key, placed.box.page)
        case _:
            return fingerprint(*made_on(placed), spot_of(placed), placed.text)


def made_on(placed: Placed) -> tuple[Subject, str]:
    """The item, and the key that its content had."""
    seen = placed if isinstance(placed, Approval | DrawBox) else placed.place
    assert seen, "a decision without a place has no anchor"
    return seen.subject, seen.key


def spot_of(action: TextAction) -> Spot:
    assert action.place
    return Spot(action.place.block, action.place.segment, action.place.start, action.place.end)


def _placed(action: Action) -> Iterator[Placed]:
    if isinstance(action, Approve):
        yield from action.approvals
    elif isinstance(action, SampleMark):
        yield action.seen
    elif isinstance(action, DrawBox):
        yield action
        yield from action.words
    elif isinstance(action, TextAction) and action.place:
        yield action


class Anchoring:
    def __init__(self, store: Workspace) -> None:
        self._store = store
        self._unpacked = lru_cache(_CACHED_BLOCKS)(self._unpack)
        self._readings: dict[tuple[str, str, str], str] = {}

    def segments_of(self, content: Content, block: int) -> list[Segment]:
        return self._unpacked(content.id, content.key, block)

    def titles_of(self, content: Content) -> list[str]:
        return unpack(self._store.block(content.id, content.blocks - 1).document, Document).pages

    def whole(self, content: Content) -> FileText:
        return FileText(self.segments_of, content)

    def reading_of(self, file: FileText) -> str:
        if file.nested:
            return file.reading()  # two attachments with the same bytes may be read in two ways
        name = file.content.id, file.content.key, file.digest
        if name not in self._readings:
            self._readings[name] = file.reading()
        return self._readings[name]

    def home(self, placed: Placed) -> Content | None:
        """The content that a decision was made on, unless it has been read again since."""
        subject, key = made_on(placed)
        content = self._store.content(subject.digest)
        if content is None and (item := self._store.item(subject.item)):
            content = self._store.content(item.content or "")  # in an extract store
        is_same = content and content.digest == subject.digest and key in ("", content.key)
        return content if is_same else None

    def stands(self, action: TextAction, content: Content) -> bool:
        """Whether its text is at its offsets."""
        spot = spot_of(action)
        segments = self.segments_of(content, spot.block) if spot.block < content.blocks else []
        text = segments[spot.segment].text if spot.segment < len(segments) else ""
        return text[spot.start : spot.end] == action.text

    def innermost(self, placed: TextAction | DrawBox, home: Content) -> FileText:
        if isinstance(placed, DrawBox):
            page = placed.box.page
            around = [(n, f) for n, f in home.nested if 0 <= page - f.first_page < f.pages]
        elif first := [n for n, _ in home.nested if n <= spot_of(placed).block]:
            spot = spot_of(placed)
            earlier = (len(self.segments_of(home, n)) for n in range(first[-1], spot.block))
            number = sum(earlier) + spot.segment
            around = [
                (n, file)
                for n, file in home.nested
                if n == first[-1] and 0 <= number - file.first_segment < file.segments
            ]
        else:
            around = []
        return FileText(self.segments_of, home, *around[-1]) if around else self.whole(home)

    def anchor(self, placed: Placed, home: Content) -> Anchor | None:
        """None where its offsets do not fit the content."""
        if isinstance(placed, Approval):
            return self._of_words(placed, home)
        if isinstance(placed, DrawBox):
            return self._of_page(placed, home)
        return self._of_text(placed, home) if self.stands(placed, home) else None

    def _of_text(self, action: TextAction, home: Content) -> TextAnchor:
        file, spot = self.innermost(action, home), spot_of(action)
        meant = file.occurrence_at(spot)
        wanted, alike, earlier = meant.surroundings(), Counter[int](), Counter[int]()
        for other in file.occurrences(action.text):
            same = [n for n, one in enumerate(other.surroundings()) if one == wanted[n]]
            alike.update(same)
            if (other.stretch.block, other.start) < (spot.block, meant.start):
                earlier.update(same)
        likenesses = [Likeness(one, alike[n], earlier[n]) for n, one in enumerate(wanted)]
        return TextAnchor(file.digest, self.reading_of(file), file.number_of(spot) or 0, likenesses)

    def _of_page(self, action: DrawBox, home: Content) -> PageAnchor | None:
        file, titles, page = self.innermost(action, home), self.titles_of(home), action.box.page
        first = file.nested.first_page if file.nested else 0
        return PageAnchor(file.digest, page - first, titles[page]) if page < len(titles) else None

    def _of_words(self, seen: Approval, home: Content) -> WordsAnchor | None:
        fits = len(seen.hidden) == home.blocks and all(
            not places or places[-1][0] < len(self.segments_of(home, block))
            for block, places in enumerate(seen.hidden)
        )
        if not fits:
            return None
        words = count_words(self.segments_of, home, seen.hidden)
        return WordsAnchor(self.reading_of(self.whole(home)), dict(words.hidden), dict(words.shown))

    def _unpack(self, content: str, key: str, block: int) -> list[Segment]:
        return unpack(self._store.block(content, block).segments, list[Segment])

"""A small job with something of everything to review."""

from contextlib import closing, contextmanager

from pii.base.findings import Detection, Detector, Drop, DropReason, Hold, HoldReason, PiiType
from pii.front.review import Desk
from pii.publish.output import republish
from tests.support.jobs import ScriptedExaminer, sanitize, write_files

FILES = {
    "offer_InesVogt.txt": "Dear Ines Vogt,\nwrite to ines.vogt@norvane.example about Kestrel.\n",
    "minutes.txt": "Ines Vogt met the Harbour Board. Kestrel was discussed, KESTREL twice.\n",
    "agenda.txt": "The Harbour Board meets on Monday.\n",
    "attached.txt": "UNREADABLE. Tomas Brandt sends regards to the Harbour Board.\n",
    "remark.txt": "It was Odile Marsh who called. Perhaps Quill knows Dara Okonkwo.\n",
    "plain.txt": "Nothing here.\n",
    "empty.txt": "",
}
PLANTED = ("Ines", "Vogt", "norvane", "Tomas", "Brandt", "Odile", "Marsh", "Harbour Board")


class DoubtingExaminer(ScriptedExaminer):
    """Besides names, it has a false alarm, drops, and doubts that quarantine."""

    def __init__(self):
        people = dict.fromkeys(("Ines Vogt", "Tomas Brandt"), PiiType.PERSON)
        super().__init__(people | {"Harbour Board": PiiType.ORG})

    def examine(self, blocks, context):
        found = super().examine(blocks, context)
        return [
            Detection(said.findings, _drops(block), _holds(block))
            for said, block in zip(found, blocks, strict=True)
        ]


def _places(block, text):
    starts = ((index, segment.text.find(text)) for index, segment in enumerate(block))
    return [(index, start, start + len(text)) for index, start in starts if start >= 0]


def _drops(block):
    proposals = (
        ("Quill", "Quill", DropReason.UNDER_THRESHOLD),
        ("Dara Okonko", "Dara Okonkwo", DropReason.NOT_IN_TEXT),
    )
    return [
        Drop(proposed, PiiType.PERSON, reason, Detector.MODEL, 0.3, *place)
        for proposed, written, reason in proposals
        for place in _places(block, written)
    ]


def _holds(block):
    holds = [
        Hold(HoldReason.UNREADABLE_PART, "Brandt's scan.tif", *place)
        for place in _places(block, "UNREADABLE")
    ]
    remaining = _places(block, "Odile Marsh")
    return holds + [Hold(HoldReason.VERIFIER, "", *place, PiiType.PERSON) for place in remaining]


class Reviewed:
    def __init__(self, folder, files=None, **options):
        self.source = write_files(folder / "in", FILES if files is None else files)
        self.out, self._options = folder / "out", options
        self.output = self.run()
        self.id = self.output.totals.job.id
        self.desk = Desk(self.id)

    def run(self, **options):
        return sanitize(self.source, self.out, DoubtingExaminer(), **self._options | options)

    def item(self, path):
        return item_at(self.desk, path)

    def publish(self):
        return republish(self.id)

    def text(self, path):
        return self.output.text(self.item(path).name)

    def place(self, path, text):
        view = self.desk.view(self.item(path).id)
        return view.place(*_places(view.segments, text)[0])

    def clear_queue(self):
        self.desk.approve([self.item("attached.txt").id])
        self.desk.reject([self.item("remark.txt").id])

    def close(self):
        self.desk.close()


def item_at(desk, path):
    return next(item for item in desk.store.items() if item.path == path)


def reviewed(folder, files=None, **options):
    return closing(Reviewed(folder, files, **options))


@contextmanager
def other_machine(monkeypatch, folder):
    """Other stores, under another key."""
    with monkeypatch.context() as patch:
        for kind in ("STATE", "CONFIG"):
            patch.setenv(f"XDG_{kind}_HOME", str(folder / kind.lower()))
        yield

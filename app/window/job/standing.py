"""This module gives the icon and the words that show where an item or a job stands."""

from typing import NamedTuple

from app import wording
from app.window.commands import Command
from app.window.job.listing import Shelf
from app.window.kit.theme import Tone
from pii.base.findings import HoldReason
from pii.base.jobs import Item, Job, Status
from pii.front.review import Reading, words


class Standing(NamedTuple):
    icon: str
    tone: Tone
    name: str
    why: str = ""

    def __str__(self) -> str:
        return f"{self.name}: {self.why}" if self.why else self.name


READINGS = {
    Reading.UNREAD: Standing("waiting", Tone.MUTED, "Not read yet"),
    Reading.CLEAN: Standing("passed", Tone.GOOD, "Marked clean"),
    Reading.LEAKING: Standing("error", Tone.DANGER, "Counted as leaking"),
    Reading.GONE: Standing("skipped", Tone.MUTED, "Changed since the draw"),
}


def standing(item: Item) -> Standing:
    match item.status:
        case Status.OK:
            hidden = wording.count(item.hidden, "place") if item.hidden else "nothing"
            return Standing("passed", Tone.GOOD, "Passed", f"{hidden} hidden")
        case Status.QUARANTINED if item.reason is HoldReason.REJECTED:
            return Standing("rejected", Tone.DANGER, "Rejected", "it stays out of the output")
        case Status.QUARANTINED:
            return Standing("warning", Tone.WARNING, "Quarantined", words.why(item))
        case Status.EXAMINED:
            return Standing("text", Tone.ACCENT, "Examined", "it is not written yet")
        case Status.SKIPPED:
            return Standing("skipped", Tone.MUTED, "Skipped", item.error)
        case Status.ERROR:
            return Standing("error", Tone.DANGER, "Failed", item.error)
        case Status.NOT_RUN:
            return Standing("waiting", Tone.MUTED, "Not examined yet", item.error)


def whereabouts(item: Item) -> str:
    if item.status is not Status.OK:
        return f"{wording.size(item.size)}  ·  not in the output"
    return f"{wording.size(item.size)}  ·  in the output{f' as {item.name}' if item.name else ''}"


def without_text(item: Item) -> str:
    if item.status is Status.NOT_RUN and not item.error:
        return "It can be opened once a run has examined it."
    return f"{item.error[:1].upper()}{item.error[1:].rstrip('.')}.\nNothing of it is in the output."


def empty_shelf(shelf: Shelf, job: Job) -> tuple[str, str, str]:
    """An icon, a title and advice."""
    draw = f"Draw one with {Command.DRAW_SAMPLE.shortcut}"
    if job.stopped and shelf in (Shelf.QUARANTINE, Shelf.PASSED):
        return "waiting", "Nothing yet", "Items arrive here when a run has examined them all."
    return {
        Shelf.QUARANTINE: (
            "passed",
            "The queue is empty",
            f"No item waits for a verdict. Next comes a sample of what passed. {draw}.",
        ),
        Shelf.SAMPLE: (
            "sample",
            "No sample yet",
            f"Reading a random sample of what passed shows how many leak at most. {draw}.",
        ),
        Shelf.PASSED: ("list", "No item has passed", "Approved and clean items are listed here."),
        Shelf.REJECTED: ("rejected", "Nothing is rejected", "A rejected item never goes out."),
        Shelf.NOT_DONE: ("passed", "Nothing is left undone", "No item was skipped or failed."),
    }.get(shelf, ("list", "No items yet", "They are listed as a run finds them."))

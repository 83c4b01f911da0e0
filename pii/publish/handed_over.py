"""A job on an auditor's machine has its text, but no source, model or output. Publishing it only
updates the status of its items."""

from pathlib import Path

from msgspec.structs import replace

from pii.base.errors import InputError
from pii.base.findings import HiddenSpan, Hold
from pii.base.jobs import Item
from pii.base.paths import state_dir
from pii.job.decision_index import covered
from pii.job.state import JobState
from pii.publish.naming import name_items
from pii.publish.publication import Publication
from pii.stores.packing import unpack


class HandedOverError(InputError):
    def __init__(self, what: str) -> None:
        super().__init__(
            f"This job was handed over for review without its files, so it cannot be {what} here. "
            "Export it, and import that file on the analyst's machine."
        )


def stand_in_outputs() -> Path:
    """Each such job has its `out` in here. Only its lock is ever written there."""
    return state_dir().resolve() / "handed-over"


def judge_only(publication: Publication) -> list[Item]:
    """Say what becomes of each item, and write no copy."""
    state = publication.state
    for id, holds in state.store.facts.read_back.get().items():
        _hold_again(state, id, holds)
    if state.job.kind.traits.names_copies:
        publication.names = name_items(state, publication.tokens)
    return publication.save_items()


def _hold_again(state: JobState, id: str, holds: list[tuple[int, Hold]]) -> None:
    """No copy can be read back here, so such a doubt stands while its value is hidden."""
    content = state.contents.get(id)
    if content is None or content.result is None:
        return
    standing = [
        (block, hold)
        for block, hold in holds
        if hold.segment < 0  # a declared term in the copy's markup
        or covered(
            [(hold.segment, hold.start, hold.end)],
            unpack(state.store.rendering(id, block).spans, list[HiddenSpan]),
        )
    ]
    result = replace(content.result, holds=list(dict.fromkeys(content.result.holds + standing)))
    state.contents[id] = replace(content, result=result)
    state.store.save_contents([state.contents[id]])

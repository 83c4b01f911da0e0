"""The model reads file and folder names too, since they may tell what no content does."""

from collections.abc import Iterable

from pii.base.errors import ItemError, RecallError
from pii.base.findings import Detection
from pii.base.jobs import Item
from pii.base.progress import Monitor, Phase
from pii.base.segments import Role, Segment
from pii.detection.examiner import Context, Examiner
from pii.hiding.block import Block
from pii.job.staleness import examined_names_basis
from pii.publish.naming import path_parts, phrase_of
from pii.run import semantic
from pii.stores.facts import ExaminedNames, Seen
from pii.stores.workspace import Workspace

# A name gives a model little context, so a weak guess does not count.
_SURE = 0.5


def examine_names(
    items: Iterable[Item], examiner: Examiner | None, store: Workspace, monitor: Monitor
) -> str | None:
    """Let the model read the names themselves, which may tell what no content does.

    A name that it did not read is withheld. If it failed, that is why the run has to stop.
    """
    names = {name for item in items for name in path_parts(item.path)} if examiner else set()
    phrases = set(filter(None, map(phrase_of, names)))
    stopped = None
    key = examined_names_basis(examiner)
    earlier_key, earlier = store.facts.examined_names.get()
    seen = {p: earlier[p] for p in phrases if p in earlier and earlier_key == key}
    if examiner and (unread := sorted(phrases - seen.keys())):
        examiner.start()
        context = Context(store.model_results, lambda share: monitor.advance(Phase.SCANNING))
        blocks = [Block([Segment(phrase, role=Role.NAME)], Detection()) for phrase in unread]
        try:
            seen |= _seen_in(semantic.examine(examiner, blocks, context))
        except (RecallError, ItemError) as error:
            stopped = str(error)
    if (key, seen) != (earlier_key, earlier):
        store.facts.examined_names.save(ExaminedNames(key, seen))
    return stopped


def _seen_in(blocks: Iterable[Block]) -> dict[str, list[Seen]]:
    seen = {}
    for block in blocks:
        phrase, said = block.segments[0].text, block.detection
        if all(hold.type for hold in said.holds):
            sure = (f for f in said.findings if f.score >= _SURE)
            seen[phrase] = [Seen(phrase[f.start : f.end], f.type, f.also) for f in sure]
            seen[phrase] += (Seen(phrase[h.start : h.end], h.type) for h in said.holds if h.type)
    return seen

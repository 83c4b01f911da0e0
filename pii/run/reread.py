"""Reading session files again as they will be written, until the model finds nothing new.

Hiding one name changes how its neighbours read. Without this, a run on its own output would find
a little more each time, and a task that sanitizes before every training would never finish.
"""

from contextlib import closing

from msgspec.structs import replace

from pii.base.findings import Finding
from pii.base.progress import Monitor, Phase
from pii.detection.examiner import Context, Examiner
from pii.hiding.block import Block
from pii.hiding.hider import Hider
from pii.hiding.recurring import recurring_from
from pii.hiding.spans import Rendered
from pii.job.state import JobState, open_vault, unpack_block
from pii.job.tokens import Tokens
from pii.run import semantic
from pii.stores.packing import pack
from pii.stores.records import Content
from pii.stores.workspace import Workspace


def read_until_nothing_is_new(store: Workspace, examiner: Examiner, monitor: Monitor) -> None:
    """It ends, since every round but the last hides more. The examiner's cache keeps it short."""
    declared = tuple(store.job().policy.declared())
    context = Context(store.model_results, lambda share: monitor.check(), declared)
    has_found = True
    while has_found:
        # A new value recurs in other files, so each round starts from all that the job knows.
        state, has_found = JobState(store), False
        with closing(open_vault(state.job)) as vault:
            tokens = Tokens(state.job, vault)
            for done, content in enumerate(state.contents.values()):
                monitor.advance(Phase.REREADING, done, len(state.contents))
                has_found |= _read_again(content, state, tokens, examiner, context)


def _read_again(
    content: Content, state: JobState, tokens: Tokens, examiner: Examiner, context: Context
) -> bool:
    has_found = False
    recurring = dict.fromkeys(state.recurring.get(content.id, ()))
    for stored in state.store.blocks(content):
        block = unpack_block(stored)
        hider = Hider(block, state.criteria).hide()
        said = semantic.findings_in(_as_written(block, hider, content, tokens), examiner, context)
        new = [f for f in hider.not_hidden(said) if f not in block.detection.findings]
        if not new:
            continue
        has_found = True
        recurring |= dict.fromkeys(recurring_from(block.segments, new))
        detection = replace(block.detection, findings=[*block.detection.findings, *new])
        with state.store.db.transaction():
            state.store.save_blocks([replace(stored, detection=pack(detection))])
            state.store.save_recurring(content.id, list(recurring))
            state.store.save_contents([replace(content, result=None)])
    return has_found


def _as_written(block: Block, hider: Hider, content: Content, tokens: Tokens) -> Rendered:
    """With the real placeholders, whose lengths decide where the model's passages are cut."""
    outcome = hider.outcome()
    tokens.give([(content, outcome.values)])
    values = ((span, outcome.values[span.value]) for span in outcome.spans)
    written = {Finding(s.segment, s.start, s.end, v.type, s.detector): v.token for s, v in values}
    return Rendered(block.segments, list(written), written.__getitem__)

"""The release dialog and the report begin with these caveats about what nobody has read."""

from pii.base.decisions import Approval
from pii.base.jobs import Status
from pii.review.desk import Desk
from pii.review.sampling.rounds import Round

NO_SAMPLE = "No sample was drawn: nobody read a random sample of what passed."


def caveats(desk: Desk, latest: Round | None) -> list[str]:
    said = [] if latest else [NO_SAMPLE]
    if unopened := _approved_unopened(desk):
        said.append(f"Items that were approved without being opened: {unopened:,}.")
    if latest and latest.unopened:
        said.append(f"Sampled items that were marked clean but never opened: {latest.unopened:,}.")
    return said


def _approved_unopened(desk: Desk) -> int:
    state = desk.caught_up().state
    verdicts = (
        state.decision_index.verdict(content, state.item_ids(content.id))
        for item in desk.store.items()
        if item.status is Status.OK and (content := state.contents.get(item.content or ""))
    )
    return sum(isinstance(verdict, Approval) and verdict.unopened for verdict in verdicts)

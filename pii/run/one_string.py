"""Layer 1 on one string, as a run does it on a trajectory, but without a job."""

from functools import cache

from pii.base.errors import ItemError
from pii.base.findings import Detection
from pii.base.policy import Policy, Preset
from pii.base.segments import Segment, encodable
from pii.formats import text as plain
from pii.formats import trajectory
from pii.formats.shared import registry
from pii.hiding.block import Block
from pii.hiding.criteria import Criteria
from pii.hiding.hider import what_to_hide
from pii.hiding.placeholders import Placeholders
from pii.job.decision_index import ContentDecisions
from pii.publish.copies import assemble
from pii.run.reading import Original, ReadTask, read_part
from pii.stores.keys import store_key
from pii.stores.packing import unpack
from pii.stores.records import StoredBlock


def sanitize_string(text: str, policy: Policy) -> str:
    text = encodable(text)
    document = (trajectory if plain.starts_like_json(text) else plain).parse(text, "utf-8")
    read = read_part(ReadTask(Original("", "", "", document.format, "", b"", len(text)), document))
    criteria = Criteria(
        Preset.TRAJECTORIES, policy, [k for one in read.blocks for k in one.recurring]
    )
    placeholders = Placeholders(read.placeholders, cache(store_key))
    hidden = []
    for number, block in enumerate(read.blocks):
        segments = unpack(block.segments, list[Segment])
        outcome = what_to_hide(Block(segments, unpack(block.detection, Detection)), criteria)
        if outcome.holds:
            raise ItemError("The rules still find a value in the text after replacing.")
        for value in outcome.values:
            value.token = placeholders.token(value)
        stored = StoredBlock("", number, block.segments, block.document, block.detection)
        hidden.append((stored, outcome.spans, outcome.values))
    return registry.write(b"", *assemble(hidden, ContentDecisions())).decode()

"""Layer 1 on one string, as a run does it on a trajectory, but without a job."""

from functools import cache

from pii.base.errors import ItemError
from pii.base.findings import Detection
from pii.base.policy import Policy, Preset
from pii.base.segments import Segment, encodable
from pii.formats import registry, trajectory
from pii.formats import text as plain
from pii.run.copies import assemble
from pii.run.decide import Block, decide
from pii.run.placeholders import Placeholders
from pii.run.reading import Original, Part, read_part
from pii.run.rulebook import Rulebook
from pii.run.rulings import Local
from pii.stores.keys import store_key
from pii.stores.packing import unpack
from pii.stores.records import StoredBlock


def sanitize_string(text: str, policy: Policy) -> str:
    text = encodable(text)
    document = (trajectory if plain.starts_like_json(text) else plain).parse(text, "utf-8")
    read = read_part(Part(Original("", "", "", document.format, "", b"", len(text)), document))
    book = Rulebook(Preset.TRAJECTORIES, policy, [k for one in read.blocks for k in one.known])
    placeholders = Placeholders(read.placeholders, cache(store_key))
    decided = []
    for number, block in enumerate(read.blocks):
        segments = unpack(block.segments, list[Segment])
        outcome = decide(Block(segments, unpack(block.detection, Detection)), book)
        if outcome.holds:
            raise ItemError("The rules still find a value in the text after replacing.")
        for value in outcome.values:
            value.token = placeholders.token(value)
        stored = StoredBlock("", number, block.segments, block.document, block.detection)
        decided.append((stored, outcome.spans, outcome.values))
    return registry.write(b"", *assemble(decided, Local())).decode()

"""A job as its stores hold it at one moment: what publishing and reviewing both start from."""

from collections.abc import Iterable, Sequence
from contextlib import closing
from functools import cache
from pathlib import Path

from pii.base.errors import StoreError
from pii.base.findings import Detection, PiiType
from pii.base.policy import Preset
from pii.base.segments import Segment
from pii.run.decide import Block
from pii.run.placeholders import Placeholders
from pii.run.placing import Placing
from pii.run.rulebook import Rulebook, Ruling
from pii.run.rulings import Rulings
from pii.stores.jobs import JobList
from pii.stores.keys import store_key
from pii.stores.packing import unpack
from pii.stores.records import Content, Item, Job, Known, StoredBlock, Value
from pii.stores.vault import Vault, Wanted
from pii.stores.workspace import Workspace


class JobState:
    def __init__(self, store: Workspace) -> None:
        self.store = store
        self.job = store.job()
        self.items = store.items()
        self.by_content: dict[str, list[Item]] = {}
        for item in self.items:
            if item.content and item.has_text:
                self.by_content.setdefault(item.content, []).append(item)
        contents, known = store.contents(), store.known()
        self.contents = {id: contents[id] for id in self.by_content if id in contents}
        self.known = {id: known[id] for id in self.contents if id in known}
        self.own_wide = list(
            dict.fromkeys(k for some in self.known.values() for k in some if k.wide)
        )
        self.known_elsewhere = known_elsewhere(self.job)
        self.wide = list(dict.fromkeys(self.own_wide + self.known_elsewhere))
        long_items = {
            id: [one for one in known if not one.wide]
            for id, known in self.known.items()
            if self.contents[id].blocks > 1
        }
        self.book = Rulebook(self.job.preset, self.job.policy, self.wide, long_items)
        self.placing = Placing(store)
        self.reload_decisions()

    def reload_decisions(self) -> None:
        self.decisions = self.store.decisions.active()
        self.book = self.book.with_decisions(self.decisions)
        self.rulings = Rulings(self.decisions, self.placing)

    def item_ids(self, content: str) -> list[str]:
        return [item.id for item in self.by_content.get(content, ())]

    def share_known(self) -> None:
        """Let other jobs of the scope hide what this one found, but not what it kept."""
        shared: list[Known] = [known for known in self.own_wide if self.book.counts(known)]
        with closing(JobList()) as jobs:
            jobs.share_known(self.job, shared)


def known_elsewhere(job: Job) -> list[Known]:
    """What the other jobs of its scope have found."""
    with closing(JobList()) as jobs:
        return jobs.known_to_others(job)


def open_vault(job: Job) -> Vault:
    return Vault(Path(job.vault_dir) if job.vault_dir else None)


def unpack_block(stored: StoredBlock, rulings: Sequence[Ruling] = ()) -> Block:
    segments, detection = (
        unpack(stored.segments, list[Segment]),
        unpack(stored.detection, Detection),
    )
    return Block(segments, detection, stored.content, stored.number, rulings)


class Tokens:
    """Gives values their tokens. The blocks of a content have to come in order."""

    def __init__(self, job: Job, vault: Vault) -> None:
        self._job, self._vault = job, vault
        self._numbering: tuple[str, Placeholders] | None = None
        self._key = cache(store_key)

    def give(self, blocks: Iterable[tuple[Content, Sequence[Value]]]) -> None:
        if self._job.preset is Preset.DOCUMENTS:
            self.from_vault([value for _, values in blocks for value in values])
            return
        for content, values in blocks:
            if self._numbering is None or self._numbering[0] != content.id:
                self._numbering = content.id, Placeholders(content.placeholders, self._key)
            for value in values:
                value.token = self._numbering[1].token(value)

    def require_held(self, values: Sequence[Value]) -> None:
        """A vault that has lost these would give their tokens to other values."""
        if self._job.preset is not Preset.DOCUMENTS:
            return
        given = {value.token: value.text for value in values}
        if self._vault.values(self._job.token_scope, given) != given:
            raise StoreError(
                f"The vault {self._vault.path} no longer holds this job's tokens: it was deleted, "
                "emptied or replaced. Put it back from a backup, or run with a new --scope."
            )

    def from_vault(self, values: Sequence[Value]) -> None:
        wanted = [Wanted(value.text, value.type, value.chosen) for value in values]
        tokens = self._vault.issue(self._job.token_scope, wanted, self._job.series)
        for value, token in zip(values, tokens, strict=True):
            value.token = token
            if not token.startswith(value.type, len("[PII_")):
                # The value had a token of another type already, and one value has one token.
                name = token[len("[PII_") : token.rindex("_")]
                value.type = PiiType.__members__.get(name, PiiType.OTHER)

"""Each hidden value gets a token here, from the vault or from a trajectory's own numbering."""

from collections.abc import Iterable, Sequence
from functools import cache

from pii.base.errors import StoreError
from pii.base.findings import PiiType, Value
from pii.base.jobs import Job
from pii.hiding.placeholders import Placeholders
from pii.stores.keys import store_key
from pii.stores.records import Content
from pii.stores.vault import Vault, Wanted


class Tokens:
    """Gives values their tokens. The blocks of a content have to come in order."""

    def __init__(self, job: Job, vault: Vault) -> None:
        self._job, self._vault = job, vault
        self._numbering: tuple[str, Placeholders] | None = None
        self._key = cache(store_key)

    def give(self, blocks: Iterable[tuple[Content, Sequence[Value]]]) -> None:
        if self._job.preset.uses_vault:
            self.from_vault([value for _, values in blocks for value in values])
            return
        for content, values in blocks:
            if self._numbering is None or self._numbering[0] != content.id:
                self._numbering = content.id, Placeholders(content.placeholders, self._key)
            for value in values:
                value.token = self._numbering[1].token(value)

    def require_in_vault(self, values: Sequence[Value]) -> None:
        """A vault that has lost these would give their tokens to other values."""
        if not self._job.preset.uses_vault:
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

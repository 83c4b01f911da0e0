"""Restoring puts the values back in place of their tokens, in a single pass over the text."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from pii.base.decoding import decode
from pii.base.errors import HushmarkError, InputError, ItemError
from pii.base.segments import Replacement, splice
from pii.base.tokens import TOKEN
from pii.formats.shared import json_leaves, registry
from pii.formats.shared.document import Document, Edits, plain_text
from pii.formats.shared.sniffing import HEAD_BYTES
from pii.formats.text import starts_like_json
from pii.job.decision_index import ContentDecisions
from pii.job.state import open_vault
from pii.publish.copies import assemble
from pii.publish.index import read_summary
from pii.run.locate import find_job, require_job
from pii.run.remote import service_values, vault_scope
from pii.stores.packing import unpack
from pii.stores.records import Content, StoredBlock
from pii.stores.vault import Vault, shared_vault_dir
from pii.stores.workspace import Workspace

# Gives the values of tokens that the local vault does not hold.
Elsewhere = Callable[[Sequence[str]], Mapping[str, str]]


@dataclass(frozen=True)
class Restored:
    data: bytes
    tokens: list[str]  # the distinct ones that were put back
    unknown: list[str]  # those that the scope does not hold, which stay as they are
    note: str = ""  # why the service that may hold those did not say

    @property
    def text(self) -> str:
        """For what `restore_text` gives, which is UTF-8."""
        return self.data.decode()


def restore_text(
    text: str, vault: Vault, scope: str, as_json: bool = True, elsewhere: Elsewhere | None = None
) -> Restored:
    """In text that is JSON, values are escaped as their place needs."""
    tokens = {token[0] for token in TOKEN.finditer(text)}
    values, note = vault.values(scope, tokens), ""
    try:
        values |= elsewhere(sorted(tokens - values.keys())) if elsewhere else {}
    except HushmarkError as error:
        note = str(error)
    leaves = json_leaves.leaves(text) if as_json and values and starts_like_json(text) else None
    if leaves is None:
        text = splice(text, _replacements(text, values))
    else:
        changes = ((leaf, _replacements(leaf.text, values)) for leaf in leaves)
        text = json_leaves.rewrite(text, (change for change in changes if change[1]))
    return Restored(text.encode(), sorted(values), sorted(tokens - values.keys()), note)


def restore_file(data: bytes, name: str, output: str | Path) -> Restored:
    """A file's text with the values of an output's scope put back."""
    summary = read_summary(Path(output))
    try:
        if summary and not find_job(output):
            # The output of the bastion, or of a job that shares its vault.
            scope = vault_scope(summary.scope, summary.sterilizer)
            service = partial(service_values, summary.sterilizer, summary.scope)
            with closing(Vault(shared_vault_dir())) as vault:
                return restore_text(_text(data, name), vault, scope, elsewhere=service)
        with closing(Workspace(require_job(output).id)) as store:
            return _restore_from_job(data, name, store)
    except ItemError as error:
        raise InputError(f"{name} cannot be restored: {error}.") from None


def _restore_from_job(data: bytes, name: str, store: Workspace) -> Restored:
    job = store.job()
    job.preset.require_restorable()
    digest = hashlib.sha256(data).hexdigest()
    copies = (c for c in store.contents().values() if c.result and c.result.copy_digest == digest)
    content = next((content for content in copies if content.format in registry.SPLICED), None)
    service = partial(service_values, job.sterilizer, job.scope)
    with closing(open_vault(job)) as vault:
        if content is None:
            return restore_text(_text(data, name), vault, job.token_scope, elsewhere=service)
        first = next(block for block in store.blocks(content) if block.document)
        encoding = unpack(first.document, Document).encoding
        text = data.decode(encoding)
        restored = restore_text(text, vault, job.token_scope, as_json=False, elsewhere=service)
    if content.format == registry.TEXT or restored.unknown:
        original = restored.text.encode(encoding, errors="replace")
    else:
        # A token cannot say how its value was escaped or quoted, or that it was a number. For a
        # copy that nobody has edited, the workspace can.
        original = _original(store, content)
    return Restored(original, restored.tokens, restored.unknown, restored.note)


def _original(store: Workspace, content: Content) -> bytes:
    parts = []
    blocks: list[StoredBlock] = []
    for block in store.blocks(content):
        blocks.append(block)
        if block.document:
            document, _ = assemble([(one, (), ()) for one in blocks], ContentDecisions())
            parts.append(registry.write(b"", document, Edits()))
            blocks = []
    return b"".join(parts)


def _text(data: bytes, name: str) -> str:
    if not data or registry.format_name(name, data[:HEAD_BYTES]) in registry.SPLICED:
        return decode(data)[0]
    segments = registry.read(data, name).segments
    return plain_text(segments, [segment.text for segment in segments])


def _replacements(text: str, values: Mapping[str, str]) -> list[Replacement]:
    tokens = (token for token in TOKEN.finditer(text) if token[0] in values)
    return [Replacement(*token.span(), values[token[0]]) for token in tokens]

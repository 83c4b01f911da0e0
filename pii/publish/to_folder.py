"""Publishing to a folder writes the text store, the copies, the index and the summary."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO, NamedTuple

from pii.base.errors import OutputError
from pii.base.jobs import Item, Job, Status
from pii.job.staleness import needs_run
from pii.publish import index
from pii.publish.hand_edits import ChangedCopyError
from pii.publish.naming import name_items
from pii.publish.output_folder import OutputFolder
from pii.publish.publication import Publication


@dataclass
class _Targets:
    """Where one content goes."""

    edition: str
    texts: list[str] = field(default_factory=list)
    copies: list[str] = field(default_factory=list)

    @property
    def paths(self) -> list[str]:
        return self.texts + self.copies


class _Kept(NamedTuple):
    """A file of the output that is still right, and where it belongs now."""

    staged: BinaryIO
    paths: list[str]
    edition: str
    digest: str


def copy_path(job: Job, item: Item) -> str | None:
    """Where an item's copy is in the output folder, if the job writes copies."""
    folder = job.kind.traits.copies_in
    return None if folder is None else folder + item.name


def reports(job: Job) -> tuple[str, ...]:
    return (index.INDEX, index.SUMMARY) if job.kind.traits.has_index else ()


def publish_to_folder(publication: Publication) -> list[Item]:
    job = publication.state.job
    folder = OutputFolder(Path(job.out), publication.state.store.ledger)
    try:
        return _publish(publication, folder)
    except (OSError, OutputError):
        # They would list files that are gone by now, under names that may have been hidden since.
        with suppress(OSError):
            folder.delete(reports(job))
        raise


def _publish(publication: Publication, folder: OutputFolder) -> list[Item]:
    state = publication.state
    job = state.job
    if job.kind.traits.names_copies:
        publication.names = name_items(state, publication.tokens)
    targets = _targets(publication)
    with state.store.db.transaction():
        kept = dict(_kept(folder, publication, targets)) if needs_run(job) else {}
    stale = {id: to for id, to in targets.items() if not _is_current(folder, publication, id, to)}
    current = [*reports(job), *_paths(to for id, to in targets.items() if id not in stale)]
    if stale or not folder.holds_only(current):
        # A kill from here on must leave no index that describes other copies.
        folder.delete(reports(job))
    # What must not be there goes first, so that a failure further on cannot leave it behind.
    folder.keep_only(current)
    folder.refuse_if_foreign([*reports(job), *_paths(stale.values())])
    folder.claim(_paths(stale.values()))
    try:
        for file in (file for files in kept.values() for file in files):
            folder.place(*file)
        withheld = _write(folder, publication, {i: to for i, to in stale.items() if i not in kept})
    finally:
        folder.record_finished()
    if withheld:
        folder.keep_only([*reports(job), *_paths(_targets(publication).values())])
    items = publication.save_items()
    if folder.changed:
        raise ChangedCopyError(Path(job.out, path) for path in folder.changed)
    if reports(job):
        folder.write(index.INDEX, index.index_bytes(job, items, state.contents))
        folder.write(index.SUMMARY, index.summary_bytes(index.totals(job, items, state.contents)))
    return items


def _targets(publication: Publication) -> dict[str, _Targets]:
    job, targets = publication.state.job, {}
    for item in publication.items():
        content = publication.state.contents.get(item.content or "")
        if item.status is not Status.OK or not (content and content.result):
            continue
        if content.id not in targets:
            texts = [index.store_path(content.id)] if job.kind.traits.has_index else []
            targets[content.id] = _Targets(content.result.edition, texts)
        if path := copy_path(job, item):
            targets[content.id].copies.append(path)
    return targets


def _kept(
    folder: OutputFolder, publication: Publication, targets: dict[str, _Targets]
) -> Iterator[tuple[str, list[_Kept]]]:
    """Takes over the files that an earlier Hushmark wrote and that need no change, since this one
    may not be able to write them. It yields those that have to move to other names."""
    editions, state = folder.by_edition(), publication.state
    for id, to in targets.items():
        if _is_current(folder, publication, id, to):
            continue
        written = editions.get(to.edition, {})
        good = [p for p, one in written.items() if one.digest and folder.is_current(p, to.edition)]
        text = next((path for path in good if path in to.texts), "")
        copy = next((path for path in good if path not in to.texts), "") if to.copies else text
        if not copy or (to.texts and not text):
            continue
        publication.note(id, copy_digest=written[copy].digest)
        if text:
            publication.note(id, text_digest=written[text].digest, chars=len(folder.text_of(text)))
        state.store.save_contents([state.contents[id]])
        if not set(to.copies) <= set(good):
            moves = [(text, to.texts), (copy, to.copies)] if text else [(copy, to.copies)]
            staged = ((folder.stage_from(old), new, written[old].digest) for old, new in moves)
            yield id, [_Kept(file, new, to.edition, digest) for file, new, digest in staged]


def _paths(targets: Iterable[_Targets]) -> list[str]:
    return [path for to in targets for path in to.paths]


def _is_current(folder: OutputFolder, publication: Publication, id: str, to: _Targets) -> bool:
    result = publication.state.contents[id].result
    is_measured = bool(result and result.copy_digest)
    return is_measured and all(folder.is_current(path, to.edition) for path in to.paths)


def _digest(publication: Publication, id: str, of_text: bool) -> str:
    result = publication.state.contents[id].result
    assert result, "only a content with a result is written"
    return result.text_digest if of_text else result.copy_digest


def _write(folder: OutputFolder, publication: Publication, stale: dict[str, _Targets]) -> bool:
    """Whether any content turned out to be one to withhold."""
    withheld = False
    staged: list[tuple[BinaryIO, list[str]]] = []
    with ExitStack() as files:
        for task, copy in publication.copies([publication.state.contents[id] for id in stale]):
            to = stale[task.content.id]
            if copy and not staged:
                wanted = [paths for paths in (to.texts, to.copies) if paths]
                staged = [(files.enter_context(folder.stage()), paths) for paths in wanted]
            for file, paths in staged:
                if copy:
                    file.write(copy.text if paths is to.texts else copy.data or copy.text)
                if not copy or task.last:
                    digest = _digest(publication, task.content.id, of_text=paths is to.texts)
                    folder.place(file, paths if copy else (), to.edition, digest)
            if not copy or task.last:
                withheld |= copy is None
                staged = []
                files.close()
    return withheld

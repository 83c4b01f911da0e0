"""Planning a corpus job, whose input and output are single files or standard streams."""

from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from pii.base.errors import InputError, OutputError
from pii.base.jobs import CorpusOptions, Job, JobKind, Mode
from pii.base.platforms import is_same
from pii.base.policy import Policy, load_policy
from pii.publish.corpus_files import files_of
from pii.run.plan import Order, Plan, Request, make_job
from pii.sources.corpus import STANDARD, Corpus
from pii.sources.roe import load_engagements
from pii.stores.jobs import JobList, new_id
from pii.stores.workspace import Workspace


@dataclass(frozen=True)
class CorpusRequest:
    source: Path
    out: Path
    mode: Mode | None = None  # None for sterilize
    verify: bool | None = None  # None for wherever there is a model
    policy: Path | None = None
    roe: tuple[Path, ...] = ()
    quarantine: Path | None = None
    limit: int | None = None


def plan_corpus(request: CorpusRequest) -> Plan:
    policy = load_policy(request.policy) if request.policy else Policy()
    engagements = load_engagements(request.roe)
    _check(request)
    source, out = _resolved(request.source), _resolved(request.out)
    mode = request.mode or Mode.STERILIZE
    verify = mode is Mode.STERILIZE if request.verify is None else request.verify
    # A pipe such as /dev/fd/63 resolves to a name that cannot be opened.
    corpus = Corpus(source if source.is_file() else request.source, request.limit)
    order = Order(JobKind.CORPUS, [source], out, mode, verify, None, corpus)
    job = make_job(
        Request(source, policy=request.policy), order, policy.joined(engagements.declared)
    )
    options = CorpusOptions(
        str(request.quarantine.resolve()) if request.quarantine else "",
        [str(path.resolve()) for path in request.roe],
        engagements.declared,
        request.limit,
    )
    job = replace(job, source=str(source), corpus=options)
    if out == STANDARD:
        job = replace(job, id=_earlier_to_stdout(job) or new_id())
    if source == STANDARD:
        job = replace(job, scope=f"scope-{job.id}")  # one stream has nothing to do with the next
    _check_files(job, source)
    return Plan(job, corpus, tuple(engagements.warnings))


def default_output(source: Path) -> Path:
    packing = ".gz" if source.suffix.lower() == ".gz" else ""
    stem = Path(source.stem if packing else source.name).stem
    return source.with_name(f"{stem}.sanitized.jsonl{packing}")


def _check(request: CorpusRequest) -> None:
    if request.limit is not None and request.limit < 1:
        raise InputError("--limit is a number of trajectories, 1 or more.")
    if request.quarantine == STANDARD:
        raise InputError("--quarantine needs a file, which only you can read.")
    if request.source != STANDARD and not request.source.exists():
        raise InputError(f"{request.source} does not exist.")
    if request.source != STANDARD and request.source.is_dir():
        raise InputError(f"{request.source} is a folder. `hushmark sessions` reads folders.")


def _check_files(job: Job, source: Path) -> None:
    taken = [source]
    for file in files_of(job).all:
        if file.is_dir():
            raise OutputError(f"{file} is a folder. Name a file.")
        if _is_same(file, source):
            raise OutputError(f"{file} is the input, and would be overwritten. Choose another.")
        if any(_is_same(file, other) for other in taken):
            raise OutputError(f"{file} is part of the output. Choose another for --quarantine.")
        taken.append(file)


def _is_same(one: Path, other: Path) -> bool:
    return one == other or (one.exists() and other.exists() and is_same(one, other))


def _earlier_to_stdout(job: Job) -> str | None:
    """With no output to know it by, a job is known by its input file or its quarantine file."""
    with closing(JobList()) as jobs:
        alike = [one for one in jobs.recent() if (one.out, one.roots) == (job.out, job.roots)]
    if Path(job.source) != STANDARD:
        return alike[0].id if alike else None
    for listed in alike if job.corpus.quarantine else ():
        with closing(Workspace(listed.id)) as store:
            if job.corpus.quarantine in store.ledger.read():
                return listed.id
    return None


def _resolved(path: Path) -> Path:
    return path if path == STANDARD else path.resolve()

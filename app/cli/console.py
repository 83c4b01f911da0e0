"""Messages and progress, which go to stderr, and Ctrl-C, which asks a run to stop."""

import re
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from app import wording
from pii.base.progress import Monitor, Phase, Progress

# A file's name could otherwise give orders to the terminal.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    return _CONTROL.sub("\ufffd", text)


def say(message: str) -> None:
    print(printable(message), file=sys.stderr)


@contextmanager
def watching() -> Iterator[Monitor]:
    stop = threading.Event()

    def interrupt(number: int, frame: object) -> None:
        say("Stopping; finished items are written first. Press Ctrl-C again to quit at once.")
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        stop.set()

    earlier = signal.signal(signal.SIGINT, interrupt)
    try:
        with _bar() if sys.stderr.isatty() else _lines() as report:
            yield Monitor(report, stop.is_set, say)
    finally:
        signal.signal(signal.SIGINT, earlier)


def _described(progress: Progress) -> str:
    counted = f" {progress.done:,} of {progress.total:,}" if progress.total else ""
    left = f", {wording.duration(progress.seconds_left)} left" if progress.seconds_left else ""
    return f"{progress.phase}{counted}{left}"


@contextmanager
def _bar() -> Iterator[Callable[[Progress], None]]:
    from rich import progress as rich
    from rich.console import Console

    columns = rich.BarColumn(), rich.TextColumn("{task.description}")
    console = Console(stderr=True)
    with rich.Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("", total=1)
        yield lambda now: bar.update(task, description=_described(now), completed=now.share)


@contextmanager
def _lines() -> Iterator[Callable[[Progress], None]]:
    """For a log file: a line for each tenth of a phase that is long enough to have an estimate."""
    told: set[tuple[Phase, int] | str] = set()

    def report(progress: Progress) -> None:
        step = progress.phase, int(progress.share * 10)
        if progress.seconds_left and told.isdisjoint((step, described := _described(progress))):
            told.update((step, described))
            say(described)

    yield report

"""The janitor is a process that deletes a half-written release if its writer is killed."""

import multiprocessing
import shutil
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def deleted_if_killed(path: Path) -> Iterator[None]:
    janitor = multiprocessing.get_context("spawn").Process(target=_delete_later, args=[path])
    janitor.start()
    try:
        yield
    finally:
        janitor.kill()
        janitor.join()


def _delete_later(path: Path) -> None:
    # These two often go to all the processes of a command at once.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    if parent := multiprocessing.parent_process():
        parent.join()
        shutil.rmtree(path, ignore_errors=True)
        path.unlink(missing_ok=True)

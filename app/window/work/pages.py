"""Rendering pages in a child process, where a parser that crashes or hangs costs that page only."""

import time
from functools import cache

from app.faults import explain
from app.window.work.child import Failed
from pii.base.errors import CancelledError, InputError, ItemError
from pii.base.progress import Monitor
from pii.front.review import Desk, Page
from pii.front.runs import Pool, Work

# A page that is no longer wanted gets this long, since a new process is slow to start.
_GRACE_SECONDS = 5


class PageRenderer:
    """One page at a time. Its process starts with the first, and stays for the next ones."""

    def __init__(self, job_id: str) -> None:
        self._job_id = job_id
        self._is_closed = False
        self._monitor, self._began = Monitor(), 0.0
        self._pool = self._new_pool()

    def render(self, item_id: str, number: int, monitor: Monitor) -> Page:
        self._monitor, self._began = monitor, time.monotonic()
        try:
            [[(_, page)]] = self._pool.run([Work((item_id, number), 0, risky=True)])
        except CancelledError:
            self._end_process()
            raise
        if isinstance(page, ItemError):
            raise InputError(f"This page cannot be shown: {page}.")
        if isinstance(page, Failed):
            raise InputError(page.message)
        return page

    def close(self) -> None:
        self._is_closed = True
        self._end_process()

    def _new_pool(self) -> Pool[tuple[str, int], Page | Failed]:
        monitor = Monitor(should_stop=self._gives_up)
        return Pool(_render, self._job_id, monitor, parallel=False, most=1)

    def _gives_up(self) -> bool:
        if time.monotonic() - self._began > _GRACE_SECONDS:
            self._monitor.check()
        return self._is_closed

    def _end_process(self) -> None:
        with self._pool:
            self._pool = self._new_pool()


_desk = cache(Desk)


def _render(which: tuple[str, int], job_id: str) -> Page | Failed:
    try:
        desk = _desk(job_id)
        desk.caught_up()
        return desk.show_page(*which)
    except Exception as error:
        return Failed(explain(error))

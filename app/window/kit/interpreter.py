"""Settings of Python itself that keep the window smooth and safe while threads work."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QTimer

# Qt takes the GIL anew for each row that it paints, and waits this long for it each time.
_SWITCH_SECONDS = 0.0005
_COLLECT_MS = 500
_FULL_EVERY = 120


@contextmanager
def shared_with_threads() -> Iterator[None]:
    """Garbage is collected on the GUI thread alone: a widget freed on another would crash Qt."""
    interval, ticks = sys.getswitchinterval(), 0

    def collect() -> None:
        nonlocal ticks
        ticks += 1
        gc.collect(1 if ticks % _FULL_EVERY else 2)

    timer = QTimer(interval=_COLLECT_MS)
    timer.timeout.connect(collect)
    timer.start()
    sys.setswitchinterval(_SWITCH_SECONDS)
    gc.freeze()
    gc.disable()
    try:
        yield
    finally:
        timer.stop()
        gc.enable()
        gc.unfreeze()
        sys.setswitchinterval(interval)

"""Whether a window can open, asked without loading Qt, which ends the process when it cannot."""

import os
import sys

_DISPLAY_SETTINGS = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")


def has_display() -> bool:
    return sys.platform in ("win32", "darwin") or any(map(os.environ.get, _DISPLAY_SETTINGS))

"""File operations that need more care on Windows, and on some network drives."""

import ntpath
import os
import re
import stat
import sys
import time
from collections.abc import Callable
from pathlib import Path

_WINDOWS = sys.platform == "win32"
_LITERAL = "\\\\?\\"
_JUNCTION = 0xA0000003  # the stat module has this reparse tag on Windows only
_FORBIDDEN = re.compile(r'[<>:"/\\|?*\x00-\x1f\ud800-\udfff]|[. ]\Z')
_RESERVED = re.compile(r"(?i)(con|prn|aux|nul|com[0-9¹²³]|lpt[0-9¹²³]|conin\$|conout\$) *(\.|\Z)")
_PAUSES = (0.01, 0.05, 0.2, 0.5, 1.0)


def literal_path(path: Path) -> str:
    """The same path, in a form that may grow by names of any length and spelling.

    Unless an administrator lifts the limit, Windows refuses ordinary paths of over 260 characters.
    It also takes `aux.txt` for a device, and drops a name's last dot.
    """
    if not _WINDOWS or str(path).startswith(_LITERAL):
        return str(path)
    whole = ntpath.abspath(path)
    return f"{_LITERAL}UNC{whole[1:]}" if whole.startswith("\\\\") else _LITERAL + whole


def patiently(change: Callable[[], object]) -> None:
    """Windows will not replace or delete an open file, and virus scanners open each new one."""
    for pause in _PAUSES if _WINDOWS else ():
        try:
            change()
            return
        except PermissionError:
            time.sleep(pause)
    change()


def is_link(info: os.stat_result) -> bool:
    """Windows reports a junction as a folder."""
    return stat.S_ISLNK(info.st_mode) or getattr(info, "st_reparse_tag", 0) == _JUNCTION


def identity(path: str | Path, info: os.stat_result) -> object:
    """Equal for two names of one file or folder. Some cloud and network drives number none."""
    if info.st_ino:
        return info.st_dev, info.st_ino
    return os.path.normcase(os.path.realpath(literal_path(Path(path))))


def is_same(one: Path, other: Path) -> bool:
    return identity(one, one.stat()) == identity(other, other.stat())


def valid_on_windows(name: str) -> str:
    """Change one part of a path so that Windows accepts it and does not take it for a device."""
    name = _FORBIDDEN.sub("_", name)
    return f"_{name}" if _RESERVED.match(name) else name

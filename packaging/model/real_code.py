"""Real code, manuals and logs, as text in which there is nothing to hide."""

import random
import re
import sysconfig
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from model.examples import Example

_SUFFIXES = {".py", ".pyi", ".h", ".js", ".json", ".toml", ".yaml", ".cmake", ".rst", ".md", ".qml"}
_OTHERS = ("/var/log/dpkg.log", "/var/log/apt/term.log", "/var/log/alternatives.log")
# Programmers sign their work and cite each other, and such lines are no negatives.
_MAY_NAME = re.compile(
    r"(?i:copyright|author|maintain|contribut|thanks|credit|licen[sc]e|passw|secret|et al|\(c\))"
    r"|\w@\w|://|\bby [A-Z]|\b[A-Z]\. ?[A-Z]|[^\x00-\x7f]|\b(?:Inc|Ltd|LLC|Team|University)\b"
)
_UNLABELLED = frozenset({"DATE", "LOCATION"})


@cache
def _projects() -> list[list[Path]]:
    """The files of each installed package, so that a large one is drawn no more often."""
    site, library = (Path(sysconfig.get_path(name)) for name in ("purelib", "stdlib"))
    folders = [*sorted(site.iterdir()), *sorted(library.iterdir())]
    skipped = ("faker", "site-packages", "test", "phonenumbers", "stdnum", "hushmark")
    projects = [
        [path for path in sorted(folder.rglob("*")) if path.suffix in _SUFFIXES]
        + sorted(folder.glob("METADATA"))
        for folder in folders
        if not folder.name.lower().startswith(skipped)
    ]
    projects += [[Path(log) for log in _OTHERS if Path(log).is_file()]] * 5
    return [files for files in projects if files]


def code_examples(chance: random.Random) -> Iterator[Example]:
    while True:
        path = chance.choice(chance.choice(_projects()))
        lines = path.read_text(encoding="utf-8", errors="replace").split("\n")
        first = chance.randrange(len(lines))
        chosen = [line.strip() for line in lines[first : first + chance.randint(1, 12)]]
        text = "\n".join(line for line in chosen if line)[:400]
        if len(text) > 20 and not _MAY_NAME.search(text):
            yield Example(text, (), _UNLABELLED)

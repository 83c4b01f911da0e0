"""THIRD_PARTY_LICENSES.txt, which the About dialog shows."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from components import Component

NAME = "THIRD_PARTY_LICENSES.txt"
_INTRODUCTION = """\
Hushmark contains the software and data below, unchanged but for files that it does not need.
Each part remains under its own licence. Those under the LGPL are separate files in the
installed folder, which you may replace with versions of your own. The source of each part is
published by its project, under the name and version given here.
"""


def write_notices(components: Sequence[Component], file: Path) -> None:
    file.write_text("\n".join(_lines(components)), encoding="utf-8")


def _lines(components: Sequence[Component]) -> Iterator[str]:
    yield _INTRODUCTION
    yield from (f"  {_title(component)}" for component in components)
    printed: dict[str, str] = {}
    for component in components:
        yield f"\n{'=' * 60}\n{_title(component)}\n{'=' * 60}"
        for file in component.texts:
            text = file.read_text(encoding="utf-8", errors="replace").strip()
            words = " ".join(text.split())
            yield f"\n--- {_label(file)} ---\n"
            yield f"The same text as under {printed[words]}." if words in printed else text
            printed.setdefault(words, f"{component.name}, {_label(file)}")
        if component.parts:
            yield "\n--- Compiled into it ---\n"
            yield from (f"{part.name}: {part.licence}" for part in component.parts)
    yield ""


def _title(component: Component) -> str:
    return f"{component.name}: {component.licence}" if component.licence else component.name


def _label(file: Path) -> str:
    """Its path inside a wheel says which bundled library a text is about."""
    _, inside, rest = file.as_posix().partition(".dist-info/")
    return rest.removeprefix("licenses/") if inside else file.name

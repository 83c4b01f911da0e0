"""Keeps GPL and AGPL code out of a build. The LGPL and the MPL are fine."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePath

from components import Component
from contents import QT_MODULES, BundledFile, qt_module

_GPL = re.compile(r"(?i)(?<![a-z])A?GPL|(?<!Lesser )(?<!Library )General Public License")
# Their licences make an exception for the start-up code that they put into a program.
_EXCEPTED = ("pyinstaller",)
# Libraries and fonts that Python and binary wheels are known to bring along.
_GPL_FILES = re.compile(
    r"(?i)(lib)?(readline|history|gdbm(_compat)?|db-\d|x264|x265|xvidcore|postproc|rubberband|vidstab"
    r"|fftw3[fl]?|gsl|jbig|lzo2|mupdf|poppler|gs)(?=[-.\d]).*\.(so[.\d]*|dylib|dll)|DarkGarden.*"
)
_FFMPEG = re.compile(r"(lib)?(av(codec|device|filter|format|util)|sw(scale|resample))[-.]")
_GPL_HEADER = re.compile(
    rb"SPDX-License-Identifier: *A?GPL-[\w.+-]+\s*\n"
    rb"|under\s+the\s+terms\s+of\s+the[\s#]+GNU[\s#]+(Affero[\s#]+)?General[\s#]+Public"
)


def refuse_copyleft(components: Iterable[Component], entries: Iterable[BundledFile]) -> None:
    problems = [*in_components(components), *in_files(entries)]
    if problems:
        raise SystemExit("\n  ".join(["The build cannot be distributed:", *problems]))


def in_components(components: Iterable[Component]) -> Iterator[str]:
    for component in components:
        if not (component.licence or component.texts):
            yield f"{component.name} states no licence."
        elif requires_gpl(component.licence) and not component.name.startswith(_EXCEPTED):
            yield f"{component.name} is under {component.licence}."
        for part in component.parts:
            if requires_gpl(part.licence):
                yield f"{component.name} contains {part.name}, which is under {part.licence}."


def in_files(entries: Iterable[BundledFile]) -> Iterator[str]:
    """A wheel's declared licence says nothing of the libraries and files that it carries."""
    for place, source, kind in entries:
        path = PurePath(place)
        if kind == "SYMLINK" or not Path(source or "").is_file():
            continue
        if source.endswith(".py"):
            if _GPL_HEADER.search(Path(source).read_bytes()[:3000]):
                yield f"{place} has a GPL notice."
        elif _GPL_FILES.fullmatch(path.name):
            yield f"{place} is under the GPL or a licence like it."
        elif qt_module(path.as_posix()) not in (None, *QT_MODULES):
            yield f"{place} is not among the Qt modules that are known to be under the LGPL."
        elif _FFMPEG.match(path.name) and b" license: LGPL" not in Path(source).read_bytes():
            yield f"{place} comes from an FFmpeg that was not built under the LGPL."


def requires_gpl(expression: str) -> bool:
    """Whether every choice that an SPDX expression or a licence's name offers includes it."""
    while inner := re.search(r"\(([^()]*)\)", expression):
        verdict = "GPL" if requires_gpl(inner[1]) else "other"
        expression = f"{expression[: inner.start()]} {verdict} {expression[inner.end() :]}"
    return all(_GPL.search(choice) for choice in expression.split(" OR "))

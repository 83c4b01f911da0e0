"""Reading the template files. docs/training.md describes their format."""

import re
import zlib
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from model.examples import KINDS

TEMPLATES = Path(__file__).parent / "templates"
_SIGN = re.compile(r"(\{\{|\}\}|\|)")
_SECTION = re.compile(r"^%% *(text|lines|list \S+) *\n", re.MULTILINE)
_SLOT = re.compile(r"(?P<name>[\w.-]+)(?::(?P<size>\d+(?:-\d+)?))?(?:#(?P<id>\w+))?(?:\*(\d+))?")
_LABEL = re.compile(rf"({'|'.join(KINDS)}):")


class Slot(NamedTuple):
    name: str
    size: str  # "32" of {{hex:32}}
    id: str  # slots with the same one describe the same person or value
    most: int  # lines


class Choice(NamedTuple):
    options: list["Template"]
    kind: str = ""  # the label that the chosen text gets


Template = list[str | Slot | Choice]


@dataclass
class Language:
    trained: list[Template] = field(default_factory=list)
    for_tuning: list[Template] = field(default_factory=list)
    for_measuring: list[Template] = field(default_factory=list)
    lists: dict[str, list[Template]] = field(default_factory=lambda: defaultdict(list))


def read_languages(files: list[Path]) -> dict[str, Language]:
    languages: dict[str, Language] = defaultdict(Language)
    for file in sorted(files):
        language = languages[file.name.partition("-")[0]]
        _, *sections = _SECTION.split(file.read_text(encoding="utf-8"))
        for heading, body in zip(sections[::2], sections[1::2], strict=True):
            for source in _entries(heading, body.strip("\n")):
                if heading.startswith("list"):
                    language.lists[heading.split()[1]].append(parse(source))
                else:
                    _share_of(source, language).append(parse(source))
    return dict(languages)


def _share_of(source: str, language: Language) -> list[Template]:
    """One template in eight is never trained on. Its text decides, so others can come and go."""
    kept_out = {0: language.for_tuning, 8: language.for_measuring}
    return kept_out.get(zlib.crc32(source.encode()) % 16, language.trained)


def _entries(heading: str, body: str) -> list[str]:
    if heading == "text":
        return [body]
    lines = [line for line in body.split("\n") if line.strip()]
    if heading == "lines":
        return lines
    return [entry for line in lines for entry in _split_outside_braces(line) if entry.strip()]


def _split_outside_braces(line: str) -> list[str]:
    entries: list[str] = []
    for part in line.split(" | "):
        if entries and entries[-1].count("{{") > entries[-1].count("}}"):
            entries[-1] += f" | {part}"
        else:
            entries.append(part)
    return entries


def parse(source: str) -> Template:
    open: list[list[Template]] = [[[]]]  # the options of each brace that is not yet closed
    for token in filter(None, _SIGN.split(source)):
        if token == "{{":
            open.append([[]])
        elif token == "|" and len(open) > 1:
            open[-1].append([])
        elif token == "}}" and len(open) > 1:
            options = open.pop()
            open[-1][-1].append(_braces(options))
        else:
            open[-1][-1].append(token)
    if len(open) > 1:
        raise ValueError(f"A brace is not closed in: {source[:200]}")
    return open[0][0]


def _braces(options: list[Template]) -> Slot | Choice:
    first = options[0][0] if options[0] and isinstance(options[0][0], str) else ""
    if label := _LABEL.match(first):
        options[0][0] = first[label.end() :]
        return Choice(options, label[1])
    if options == [[first]] and (slot := _SLOT.fullmatch(first)):
        return Slot(slot["name"], slot["size"] or "", slot["id"] or "", int(slot[4] or 1))
    return Choice(options)

"""The public labelled sets, and what each of them does and does not say."""

import gzip
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from model.examples import KINDS, NAMES, NONE, Example, Label, rewritten


class Source(NamedTuple):
    file: str
    language: str
    unlabelled: frozenset[str]
    pieces: int  # thousands of them that one round of training draws


def _kinds(names: str) -> frozenset[str]:
    return frozenset(names.split())


_ALL_BUT_NAMES = frozenset(KINDS) - NAMES
# News and encyclopaedias print no passwords, logins or account numbers.
_IN_PRINT = _kinds("ADDRESS HOST EMAIL PHONE DOB DATE AGE MEDICAL")
_ONLINE = _ALL_BUT_NAMES - {"CREDENTIAL", "BANK_ACCOUNT"}

SOURCES = (
    Source("labelled/court.jsonl", "en", _kinds("ADDRESS AGE MEDICAL"), 90),
    Source("labelled/forms.jsonl", "en", _kinds("USERNAME MEDICAL"), 22),
    Source("labelled/social.jsonl", "en", _ONLINE, 22),
    Source("labelled/web.jsonl", "en", _ONLINE, 45),
    Source("training/en-social.jsonl.gz", "en", _ONLINE, 80),
    Source("training/en-tweets.jsonl.gz", "en", _ONLINE, 130),
    Source("training/en-wikigold.jsonl.gz", "en", _IN_PRINT, 40),
    Source("training/en-stackoverflow.jsonl.gz", "en", _kinds("LOCATION USERNAME HOST DATE"), 55),
    Source("training/en-medical.jsonl.gz", "en", NAMES | _kinds("DATE AGE"), 35),
    Source("training/de-germeval.jsonl.gz", "de", _IN_PRINT, 100),
    Source("training/es-meddocan.jsonl.gz", "es", _kinds("MEDICAL"), 50),
    Source("training/ja-wikipedia.jsonl.gz", "ja", _IN_PRINT, 80),
    Source("training/ko-klue.jsonl.gz", "ko", _IN_PRINT, 125),
    Source("training/pt-bosque.jsonl.gz", "pt", _IN_PRINT, 80),
    Source("training/ru-factrueval.jsonl.gz", "ru", _IN_PRINT, 60),
    Source("training/tr-wikipedia.jsonl.gz", "tr", _IN_PRINT, 100),
    Source("training/zh-gsd.jsonl.gz", "zh", _IN_PRINT, 100),
)

_MEANINGS = {
    "ID": "ID_NUMBER",
    "SSN": "ID_NUMBER",
    "CARD": "BANK_ACCOUNT",
    "IBAN": "BANK_ACCOUNT",
    "DATE": "DATE DOB",
    "URL": f"HOST {NONE}",
    "IP": NONE,  # the rules know an address from a version number
}
_VAGUE = _kinds(f"{NONE} DATE DOB AGE MEDICAL")
_VAGUE_WEIGHT = 0.25  # OTHER is mostly a date, a product or a job, but can hold a name
# This set was cut into words, and nobody writes "first - line ( n = 3 )".
_ADDED_SPACE = re.compile(r"(?<=\w) (?=- \w)|(?<=\w -) (?=\w)|(?<=\() | (?=[)'])|(?<=') (?=s\b)")


def records(data: Path, source: Source, *, for_tuning: bool) -> list[dict[str, Any]]:
    """Every twelfth document is for tuning. Every fourth of labelled/ is kept for measuring."""
    path = data / source.file
    content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    lines = [line for line in content.split(b"\n") if line.strip()]
    return [
        json.loads(line)
        for number, line in enumerate(lines)
        if (number % 12 == 1) == for_tuning
        and not (number % 4 == 3 and source.file.startswith("labelled/"))
    ]


def read(data: Path, source: Source) -> list[Example]:
    examples = [
        Example(record["text"], tuple(_labels(record, source)), source.unlabelled)
        for record in records(data, source, for_tuning=False)
    ]
    if "medical" in source.file:
        return [
            rewritten(x, ((*space.span(), "") for space in _ADDED_SPACE.finditer(x.text)))
            for x in examples
        ]
    return examples


def _labels(record: dict[str, Any], source: Source) -> Iterator[Label]:
    """Where labels overlap, the later one counts, so the vague ones come first."""
    spans = sorted(record["spans"], key=lambda span: span["type"] not in ("OTHER", "DEMOGRAPHIC"))
    for span in spans:
        start, end, type = span["start"], span["end"], span["type"]
        if type in ("OTHER", "DEMOGRAPHIC"):
            yield Label(start, end, _VAGUE | source.unlabelled, _VAGUE_WEIGHT)
        elif type in NAMES and "@" in record["text"][max(0, start - 1) : start + 1]:
            yield Label(start + (record["text"][start] == "@"), end, _kinds("USERNAME"))
        elif type == "LOCATION" and record["text"][start:end].isdigit():
            yield Label(start, end, _kinds("ADDRESS"))
        else:
            yield Label(start, end, _kinds(_MEANINGS.get(type, type)))

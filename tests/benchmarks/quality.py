"""How much of the labelled personal data `hushmark sanitize` hides, word by word.

    python -m tests.benchmarks.quality FOLDER [--mode flag] [--verify]

FOLDER holds JSONL files, one set each. A line is a document:
{"text": "...", "spans": [{"start": 0, "end": 9, "type": "PERSON"}]}
docs/quality.md has the method.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from statistics import fmean

from pii.base.tokens import TOKEN
from pii.detection.recall.words import word_set

IDENTIFIERS = word_set("PERSON ORG LOCATION ADDRESS EMAIL PHONE CARD IBAN SSN ID IP URL SECRET")
# Sets disagree on whether these belong to a name.
UNCOUNTED = word_set("at de dr for in miss mr mrs ms of on prof qc s sir the and")
# Sets that label only names leave these unlabelled, and hiding them is no mistake.
CONTACTS = re.compile(r"(?:https?://|www\.)\S+|\S*@\S+|\(?\d{3}\)?[ ./-]\d{3}[ .-]\d{4}")


@dataclass
class Tally:
    documents: int = 0
    held: int = 0
    labelled: int = 0  # words
    found: int = 0  # of those, wholly hidden
    touched: int = 0  # of those, at least partly hidden
    needless: int = 0  # other words that were hidden

    @property
    def recall(self):
        return self.found / max(self.labelled, 1)

    @property
    def precision(self):
        return self.touched / max(self.touched + self.needless, 1)

    @property
    def f2(self):
        return 5 / (4 / self.recall + 1 / self.precision) if self.found else 0.0

    def count(self, document, sanitized):
        """`sanitized` is None for a document that was held back, which hides all of it."""
        text = document["text"]
        self.documents += 1
        self.held += sanitized is None
        hidden = set(range(len(text))) - (set() if sanitized is None else visible(text, sanitized))
        wanted, ignored = set(), {at for m in CONTACTS.finditer(text) for at in range(*m.span())}
        for span in document["spans"]:
            identifies = span["type"] in IDENTIFIERS and span.get("identifier_type") != "NO_MASK"
            (wanted if identifies else ignored).update(range(span["start"], span["end"]))
        for word in re.finditer(r"\w+", text):
            places = set(range(*word.span()))
            if word[0].lower() in UNCOUNTED:
                continue
            if word.start() in wanted:
                self.labelled += 1
                self.found += places <= hidden
                self.touched += bool(places & hidden)
            elif word.start() not in ignored:
                self.needless += bool(places & hidden)


def visible(text, sanitized):
    """The offsets of the original's characters that are still there."""
    stretches = re.sub(f"(?:{TOKEN.pattern})+", "\0", sanitized).split("\0")
    pattern = ".+?".join(f"({re.escape(stretch)})" for stretch in stretches)
    match = re.fullmatch(pattern, text, re.DOTALL)
    if match is None:
        raise SystemExit("The text was changed outside its tokens.")
    return {at for group in range(len(stretches)) for at in range(*match.span(group + 1))}


def sanitize(texts, options):
    """Each text's output, from one run as a new user."""
    with tempfile.TemporaryDirectory() as scratch:
        source, output = Path(scratch, "in"), Path(scratch, "out")
        source.mkdir()
        for number, text in enumerate(texts):
            (source / f"{number}.txt").write_bytes(text.encode())
        private = {f"XDG_{kind}_HOME": f"{scratch}/{kind}" for kind in ("STATE", "CONFIG")}
        private["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"
        command = [Path(sys.executable).with_name("hushmark"), "sanitize", source, "--out", output]
        run = subprocess.run([*command, *options], env=os.environ | private, capture_output=True)
        if run.returncode not in (0, 2):
            raise SystemExit(run.stderr.decode(errors="replace"))
        written = {
            path.stem: path.read_bytes().decode() for path in output.glob("sanitize/*/*.txt")
        }
        return [written.get(sha256(text.encode()).hexdigest()) for text in texts]


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folder", type=Path)
    arguments, options = parser.parse_known_args()
    paths = sorted(arguments.folder.glob("*.jsonl"))
    if not paths:
        raise SystemExit(f"{arguments.folder} holds no JSONL files.")
    print("| Set | Documents | Recall | Precision | F2 | Quarantined |\n" + "| --- " * 6 + "|")
    tallies = []
    for path in paths:
        documents = [json.loads(line) for line in path.read_bytes().splitlines() if line.strip()]
        outputs = sanitize([document["text"] for document in documents], options)
        tallies.append(tally := Tally())
        for document, sanitized in zip(documents, outputs, strict=True):
            tally.count(document, sanitized)
        print_row(path.stem, [tally])
    print_row("mean", tallies)


def print_row(name, tallies):
    means = (fmean(getattr(t, figure) for t in tallies) for figure in ("recall", "precision", "f2"))
    documents, held = sum(t.documents for t in tallies), sum(t.held for t in tallies)
    figures = " | ".join(f"{mean:.3f}" for mean in means)
    print(f"| {name} | {documents:,} | {figures} | {held} |", flush=True)


if __name__ == "__main__":
    main()

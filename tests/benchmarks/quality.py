"""How much of the labelled personal data `hushmark sanitize` hides, word by word.

    python -m tests.benchmarks.quality [FOLDER] [--every-fourth] [--mode flag] [--verify]

Without FOLDER the text is generated, from templates that the model never saw.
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
from pii.detection.words import word_set

IDENTIFIERS = word_set(
    "PERSON ORG LOCATION ADDRESS EMAIL PHONE CARD IBAN SSN ID IP URL SECRET "
    "USERNAME HOST CREDENTIAL ID_NUMBER BANK_ACCOUNT DOB MEDICAL"
)
# Chinese, Japanese and Korean are counted by character.
BY_CHARACTER = "\u3040-\u9fff\uac00-\ud7af"
WORD = re.compile(rf"[{BY_CHARACTER}]|[^\W{BY_CHARACTER}]+")
# Sets disagree on whether these belong to a name.
UNCOUNTED = word_set("at de dr for in miss mr mrs ms of on prof qc s sir the and")
# Sets that label only names leave these unlabelled, and hiding them is no mistake.
CONTACTS = re.compile(r"(?:https?://|www\.)\S+|\S*@\S+|\(?\d{3}\)?[ ./-]\d{3}[ .-]\d{4}")
FIGURES = "recall", "people", "precision", "f2"


@dataclass
class Tally:
    documents: int = 0
    held: int = 0
    labelled: int = 0  # words
    found: int = 0  # of those, wholly hidden
    touched: int = 0  # of those, at least partly hidden
    needless: int = 0  # other words that were hidden
    names: int = 0  # words of people's names
    names_found: int = 0

    @property
    def people(self):
        return self.names_found / max(self.names, 1)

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
        people = [range(s["start"], s["end"]) for s in document["spans"] if s["type"] == "PERSON"]
        for word in WORD.finditer(text):
            places = set(range(*word.span()))
            if word[0].lower() in UNCOUNTED:
                continue
            if word.start() in wanted:
                self.labelled += 1
                self.found += places <= hidden
                is_name = any(word.start() in name for name in people)
                self.names += is_name
                self.names_found += is_name and places <= hidden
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


def sanitize(texts, policy, options):
    """Each text's output, from one run as a new user."""
    with tempfile.TemporaryDirectory() as scratch:
        source, output = Path(scratch, "in"), Path(scratch, "out")
        source.mkdir()
        for number, text in enumerate(texts):
            (source / f"{number}.txt").write_bytes(text.encode())
        private = {f"XDG_{kind}_HOME": f"{scratch}/{kind}" for kind in ("STATE", "CONFIG")}
        private["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"
        command = [Path(sys.executable).with_name("hushmark"), "sanitize", source, "--out", output]
        Path(scratch, "policy.toml").write_text(policy)
        command += ["--policy", Path(scratch, "policy.toml")]
        run = subprocess.run([*command, *options], env=os.environ | private, capture_output=True)
        if run.returncode not in (0, 2):
            raise SystemExit(run.stderr.decode(errors="replace"))
        written = {
            path.stem: path.read_bytes().decode() for path in output.glob("sanitize/*/*.txt")
        }
        return [written.get(sha256(text.encode()).hexdigest()) for text in texts]


def public_sets(folder, every_fourth):
    paths = sorted(folder.glob("*.jsonl"))
    if not paths:
        raise SystemExit(f"{folder} holds no JSONL files.")
    for path in paths:
        documents = [json.loads(line) for line in path.read_bytes().split(b"\n") if line.strip()]
        yield path.stem, documents[3::4] if every_fourth else documents


def generated_sets():
    sys.path.insert(0, str(Path(__file__).parents[2] / "packaging"))
    from tests.support.generated import documents

    for code in ("en", "es", "pt", "de", "fr", "ru", "tr", "vi", "ja", "ko", "zh"):
        yield code, documents(code, seed=0, each=2 if code == "en" else 8)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("--every-fourth", action="store_true", help="those kept out of training")
    arguments, options = parser.parse_known_args()
    folder = arguments.folder
    sets = public_sets(folder, arguments.every_fourth) if folder else generated_sets()
    policy = 'off = ["MEDICAL"]' if folder else ""  # no public set labels it
    print("| Set | Documents | Recall | People | Precision | F2 | Quarantined |")
    print("| --- " * 7 + "|")
    tallies = []
    for name, documents in sets:
        outputs = sanitize([document["text"] for document in documents], policy, options)
        tallies.append(tally := Tally())
        for document, sanitized in zip(documents, outputs, strict=True):
            tally.count(document, sanitized)
        print_row(name, [tally])
    print_row("mean", tallies)


def print_row(name, tallies):
    means = (fmean(getattr(t, figure) for t in tallies) for figure in FIGURES)
    documents, held = sum(t.documents for t in tallies), sum(t.held for t in tallies)
    figures = " | ".join(f"{mean:.3f}" for mean in means)
    print(f"| {name} | {documents:,} | {figures} | {held} |", flush=True)


if __name__ == "__main__":
    main()

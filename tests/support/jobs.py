"""Running jobs in tests, and reading what they wrote."""

import json
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from pii.base.errors import RecallError
from pii.base.findings import Detection, Detector, Finding, PiiType
from pii.base.jobs import Mode
from pii.publish.index import Totals
from pii.run.pipeline import run
from pii.run.plan import Request, plan

COMMAND = [sys.executable, "-m", "app.main"]
PROJECT = Path(__file__).parents[2]


def write_files(folder, files):
    """`files` maps relative paths to text or bytes."""
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def snapshot(folder):
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


@dataclass
class Output:
    folder: Path
    totals: Totals | None = None

    @property
    def records(self):
        lines = (self.folder / "sanitize.jsonl").read_text().splitlines()
        return [json.loads(line) for line in lines]

    @property
    def summary(self):
        return json.loads((self.folder / "sanitize.summary.json").read_text())

    @property
    def copies(self):
        return snapshot(self.folder / "files")

    def record(self, path):
        return next(record for record in self.records if record["path"] == path)

    def text(self, path):
        return (self.folder / "files" / path).read_bytes().decode()


def sanitize(source, out, examiner=None, monitor=None, **options):
    """In flag mode, unless there is an examiner."""
    options.setdefault("mode", Mode.STERILIZE if examiner else Mode.FLAG)
    return Output(out, run(plan(Request(source, out, **options)), monitor, examiner))


def hushmark(*arguments, stdin=b"", env=None, timeout=300):
    command = [*COMMAND, *map(str, arguments)]
    return subprocess.run(
        command, input=stdin, capture_output=True, env=env, cwd=PROJECT, timeout=timeout
    )


class ScriptedExaminer:
    """Finds the names that it is told to, so that a test of the pipeline needs no model."""

    name = "sterilize:scripted"
    chars_per_second = 1e6
    types = None

    def __init__(self, names=(), verifier_sees=(), fails_on=None, key="scripted"):
        self.names = names if isinstance(names, dict) else dict.fromkeys(names, PiiType.PERSON)
        self.verifier_sees = verifier_sees  # regular expressions
        self.fails_on = fails_on
        self.key = key
        self.read = []

    def start(self):
        pass

    def examine(self, blocks, context):
        texts = [segment.text for block in blocks for segment in block]
        if self.fails_on and any(self.fails_on in text for text in texts):
            raise RecallError("the model gave no answer")
        self.read += texts
        context.pulse(1.0)
        patterns = {re.escape(name): type for name, type in self.names.items()}
        return self.matching(blocks, patterns, Detector.MODEL)

    def verify(self, blocks, context):
        patterns = dict.fromkeys(self.verifier_sees, PiiType.PERSON)
        return self.matching(blocks, patterns, Detector.VERIFIER)

    def matching(self, blocks, patterns, detector):
        return [_found(block, patterns, detector) for block in blocks]


def _found(block, patterns, detector):
    return Detection(
        [
            Finding(index, *match.span(match.lastindex or 0), type, detector, 0.9)
            for index, segment in enumerate(block)
            for pattern, type in patterns.items()
            for match in re.finditer(pattern, segment.text)
        ]
    )

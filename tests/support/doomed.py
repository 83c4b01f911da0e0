"""A run and a few decisions in a process that kills itself at its Nth step.

Usage: python -m tests.support.doomed FOLDER N. It appends what it has finished to FOLDER/journal.
"""

import os
import signal
import sys
from contextlib import closing
from pathlib import Path

from pii.base.decisions import Hide
from pii.base.findings import PiiType
from pii.publish.output import republish
from pii.publish.output_folder import OutputFolder
from pii.review.desk import Desk
from pii.run.detect import Detect
from pii.stores.database import Database
from tests.support.jobs import ScriptedExaminer, sanitize

NAMES = [f"Ines{letter} Vogt{letter}" for letter in "abcdef"]
MISSED = ["heron", "otter"]
FILES = {
    f"{number}.txt": f"{number}: {name}, p{number}@example.org, heron, otter. " + "Calm. " * 7_000
    for number, name in enumerate(NAMES)
}


def work(folder, note=lambda line: None):
    examiner = ScriptedExaminer(NAMES)
    job = sanitize(folder / "in", folder / "out", examiner).totals.job
    with closing(Desk(job.id)) as desk:
        for word in MISSED:
            desk.decide(Hide(word, PiiType.OTHER))
            note(f"decided {word}")
            republish(job.id)
    return examiner


def _count_steps(fatal, note):
    steps = [0]

    def counted(owner, name):
        original = getattr(owner, name)

        def step(*arguments, **options):
            steps[0] += 1
            if steps[0] == fatal:
                os.kill(os.getpid(), signal.SIGKILL)
            return original(*arguments, **options)

        setattr(owner, name, step)

    for owner, name in (
        (Database, "rows"),
        (OutputFolder, "place"),
        (os, "replace"),
        (os, "unlink"),
    ):
        counted(owner, name)
    finish = Detect._finish

    def noted(self, waiting):
        digests = [part.original.digest for part, _ in waiting]
        finish(self, waiting)
        for digest in digests:
            note(f"examined {digest}")

    Detect._finish = noted
    return steps


if __name__ == "__main__":
    with Path(sys.argv[1], "journal").open("a", buffering=1) as journal:

        def write(line):
            print(line, file=journal)

        taken = _count_steps(int(sys.argv[2]), write)
        work(Path(sys.argv[1]), write)
        print(taken[0])

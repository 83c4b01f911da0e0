"""A run for the window's child process that goes wrong as its input's name says."""

import os
import time
from pathlib import Path

from pii.run.pipeline import run
from tests.support.jobs import ScriptedExaminer


class _Slow(ScriptedExaminer):
    chars_per_second = 1_000

    def __init__(self, folder):
        super().__init__(["Ines Vogt"])
        self._folder = folder

    def start(self):
        if self._folder == "dies":
            os._exit(1)
        if self._folder == "never-loads":
            time.sleep(600)

    def examine(self, blocks, context):
        while any("ENDLESS" in segment.text for block in blocks for segment in block):
            context.pulse(0.5)
            time.sleep(0.02)
        return super().examine(blocks, context)


def run_slowly(plan, monitor):
    return run(plan, monitor, _Slow(Path(plan.job.source).name))

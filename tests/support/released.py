"""A reviewed job whose stores are kept as a fixture of their format version.

`python -m tests.support.released` writes it for the current version, once, before that is released.
"""

import os
import shutil
import tempfile
from contextlib import closing
from pathlib import Path

from pii.base.decisions import Hide, Keep
from pii.base.findings import PiiType
from pii.base.paths import state_dir
from pii.base.settings import change_settings
from pii.publish.output import republish
from pii.review.desk import Desk
from pii.review.sampling.rounds import draw_sample, mark
from pii.stores.database import FORMAT_VERSION
from pii.stores.keys import KEY_BYTES, key_file
from tests.support.jobs import PROJECT, ScriptedExaminer, sanitize, write_files

FIXTURES = PROJECT / "tests/pii/stores/released"
FILES = {
    "InesVogt.txt": "Ines Vogt of Norvane, ines@example.org, runs project heron in Court.",
    "people.json": '{"name": "Zo\\u00eb Brannigan", "card": 4111111111111111}',
    "staff.csv": "id;mail\n1;bo@example.org\n2;ines@example.org\n",
    "doubt.txt": "Ines Vogt and Cy and Di.",
    "private.txt": "Not for anyone.",
    "empty.txt": "",
}


def use_fixture_key():
    key_file().write_text(bytes(range(KEY_BYTES)).hex())


def _review(folder):
    source = write_files(folder / "in", FILES)
    policy = write_files(folder, {"policy.toml": 'declare = {ORG = ["Norvane"]}'}) / "policy.toml"
    names = dict.fromkeys(["Ines Vogt", "Zoë Brannigan"], PiiType.PERSON) | {"Court": PiiType.ORG}
    examiner = ScriptedExaminer(names, verifier_sees=[r"\] and (\w+)"])
    job = sanitize(
        source, folder / "out", examiner, verify=True, policy=policy, scope="s"
    ).totals.job
    with closing(Desk(job.id)) as desk:
        ids = {item.path: item.id for item in desk.store.items()}
        desk.decide(Hide("heron", PiiType.OTHER), "a code name")
        desk.decide(Keep("Court"))
        desk.reject([ids["private.txt"]])
        republish(job.id)
        mark(desk, draw_sample(desk, count=2, seed=1).unread[0], leaking=False)
        desk.decide(Hide("project", PiiType.OTHER))
        desk.undo()
    republish(job.id)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="hushmark-") as scratch:
        os.environ |= {f"XDG_{kind}_HOME": f"{scratch}/{kind}" for kind in ("STATE", "CONFIG")}
        use_fixture_key()
        change_settings(reviewer="An invented auditor")
        _review(Path(scratch))
        kept = shutil.ignore_patterns("*.lock")
        shutil.copytree(state_dir(), FIXTURES / str(FORMAT_VERSION), ignore=kept)

import pytest

from tests.support.jobs import sanitize, write_files


class Folder:
    """An input folder and its output, to run more than once."""

    def __init__(self, parent):
        self.source, self.out, self._policy = parent / "in", parent / "out", parent / "policy.toml"

    def run(self, files=None, examiner=None, policy=None, **options):
        write_files(self.source, files or {})
        if policy is not None:
            self._policy.write_text(policy, encoding="utf-8")
            options["policy"] = self._policy
        return sanitize(self.source, self.out, examiner, **options)


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path)


@pytest.fixture
def new_folder(tmp_path_factory):
    return lambda: Folder(tmp_path_factory.mktemp("job"))

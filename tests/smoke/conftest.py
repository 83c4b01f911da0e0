"""The smoke test of a build, which `make dist-test` runs. The everyday test run leaves it out."""

import shutil

import pytest

from tests.support.builds import User, install


@pytest.fixture(scope="session")
def build(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed") / "Zoë's programs"
    folder.mkdir()
    yield install(folder)
    shutil.rmtree(folder, ignore_errors=True)


@pytest.fixture
def user(build, tmp_path):
    home = tmp_path / "Zoë Vogt"
    yield User(build, home)
    shutil.rmtree(home, ignore_errors=True)  # it may hold copies of a model

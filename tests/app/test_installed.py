"""Hushmark does its job when it is installed away from the checkout."""

import os
import subprocess
import sys

import pytest

from tests.support.jobs import PROJECT


def pip(*arguments):
    command = [sys.executable, "-m", "pip", *map(str, arguments), "--quiet", "--no-deps"]
    subprocess.run(command, check=True, capture_output=True)


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_installed_copy_sanitizes_its_own_sample(tmp_path, origin):
    if origin == "wheel":
        pip("wheel", PROJECT, "--wheel-dir", tmp_path)
    elif not (PROJECT / ".git").exists():
        pytest.skip("this is no git checkout")
    site = tmp_path / "site"
    pip("install", next(tmp_path.glob("*.whl"), f"git+{PROJECT.as_uri()}"), "--target", site)

    def installed(*command):
        env = os.environ | {"PYTHONPATH": str(site)}
        return subprocess.run(command, env=env, cwd=tmp_path, capture_output=True, text=True)

    where = installed(sys.executable, "-c", "import pii.base.paths as p; print(p.RESOURCES)")
    assert where.stdout.strip() == str(site / "resources")
    sample = site / "resources/sample/ops"
    done = installed(site / "bin/hushmark", "sanitize", sample, "--out", "out", "--mode", "flag")
    assert done.returncode == 0, done.stderr
    assert "ALERTS_TO=[PII_EMAIL_" in (tmp_path / "out/files/deploy.env").read_text()

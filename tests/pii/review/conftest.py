import pytest

from tests.support.desks import reviewed


@pytest.fixture
def job(tmp_path):
    with reviewed(tmp_path) as job:
        yield job


@pytest.fixture(autouse=True)
def quick_passphrases(monkeypatch):
    monkeypatch.setattr("pii.review.handover.sealed.SCRYPT_COST", 16)

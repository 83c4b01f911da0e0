"""A word that a model takes for a firm, though it may be a person."""

import pytest
from msgspec.structs import replace

from pii.base.findings import Detection, Detector, PiiType
from tests.support.jobs import ScriptedExaminer, sanitize, write_files


class InTwoMinds(ScriptedExaminer):
    def examine(self, blocks, context):
        said = self.matching(blocks, {"Ask (Thackerby)": PiiType.ORG}, Detector.MODEL)
        return [Detection([replace(f, also=(PiiType.PERSON,)) for f in d.findings]) for d in said]


@pytest.mark.parametrize(
    ("off", "shown"),
    [("[]", "[PII_ORG_1]"), ('["ORG"]', "[PII_PERSON_1]"), ('["ORG", "PERSON"]', "Thackerby")],
)
def test_it_stays_only_if_all_that_it_may_be_is_off(tmp_path, off, shown):
    source = write_files(tmp_path / "in", {"a.txt": "Ask Thackerby", "b.txt": "Thackerby left"})
    policy = write_files(tmp_path, {"policy.toml": f"off = {off}"}) / "policy.toml"
    out = sanitize(source, tmp_path / "out", InTwoMinds(), policy=policy)
    assert (out.text("a.txt"), out.text("b.txt")) == (f"Ask {shown}", f"{shown} left")


def test_the_same_holds_in_the_name_of_a_file(tmp_path):
    source = write_files(tmp_path / "in", {"Ask Thackerby.txt": "Nothing"})
    policy = write_files(tmp_path, {"policy.toml": 'off = ["ORG"]'}) / "policy.toml"
    out = sanitize(source, tmp_path / "out", InTwoMinds(), policy=policy)
    assert list(out.copies) == ["Ask [PII_PERSON_1].txt"]

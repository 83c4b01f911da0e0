import pytest

from pii.base.errors import InputError
from pii.base.findings import PiiType
from pii.base.policy import Pattern, Policy, Preset, load_policy, save_policy

WRITTEN = """\
preset = "documents"  # the usual
allow = ["ops@example.org"]
off = ["LOCATION"]

[declare]
ORG = ["Norvane Freight", "Søndergård AS"]

[[patterns]]
type = "ID_NUMBER"
regex = 'EMP-\\d{6}'
"""
POLICY = Policy(
    Preset.DOCUMENTS,
    ("ops@example.org",),
    (PiiType.LOCATION,),
    {PiiType.ORG: ("Norvane Freight", "Søndergård AS")},
    (Pattern(PiiType.ID_NUMBER, r"EMP-\d{6}"),),
)


@pytest.mark.parametrize(
    "data",
    [
        WRITTEN.encode(),
        WRITTEN.encode("utf-8-sig"),
        WRITTEN.encode("utf-16"),
        WRITTEN.encode("cp1252"),
        WRITTEN.replace("\n", "\r\n").encode(),
        WRITTEN.replace("ORG", "org")
        .replace("LOCATION", "Location")
        .replace("off", "Off")
        .encode(),
    ],
)
def test_a_policy_reads_the_same_however_it_was_saved(tmp_path, data):
    (tmp_path / "policy.toml").write_bytes(data)
    assert load_policy(tmp_path / "policy.toml") == POLICY


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ('alow = ["x"]', "alow"),
        ("allow = 3", "allow"),
        ('allow = ["*"]', "allow"),
        ('preset = "logs"', "preset"),
        ('off = ["PLACE"]', "off"),
        ('[declare]\nCOMPANY = ["Norvane"]', "COMPANY"),
        ('[declare]\nORG = [""]', "declare.ORG"),
        ("[[patterns]]\ntype = 'ORG'\nregex = '(?<=a)b'", r"patterns\[0\].regex"),
        ("[[patterns]]\ntype = 'ORG'\nregex = 'a*'", "matches empty text"),
        ("[[patterns]]\nregex = 'a'", "type"),
        ("allow = [\n'a' 'b']", "line 2"),
    ],
)
def test_an_invalid_policy_names_the_key(tmp_path, text, named):
    (tmp_path / "policy.toml").write_text(text)
    with pytest.raises(InputError, match=named):
        load_policy(tmp_path / "policy.toml")


def test_saving_keeps_the_comments_of_what_did_not_change(tmp_path):
    path = tmp_path / "policy.toml"
    path.write_text(WRITTEN, encoding="utf-8")
    changed = Policy(POLICY.preset, ("*.example.com",), (), POLICY.declare, POLICY.patterns)
    save_policy(path, changed)
    assert load_policy(path) == changed
    assert "# the usual" in path.read_text(encoding="utf-8")

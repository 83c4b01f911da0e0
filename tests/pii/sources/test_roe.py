import json

import pytest

from pii.base.errors import InputError
from pii.sources.roe import load_engagements
from tests.support.jobs import write_files
from tests.support.trajectories import sanitize_corpus, trajectory

ROE = {
    "client": "Norvane Freight Ltd",
    "engagement_name": "Autumn Harbour Review",
    "authorized_by": "Ines Vogt, CISO",
    "escalation_contacts": [{"name": "Marguerite Oyelaran", "channel": "Slack #night-desk"}],
    "in_scope": ["*.quillport.example", "10.0.0.0/24", "All web servers", "localhost"],
    "machine_enforcement": {"in_scope": [{"target": "https://billing01:8443/", "type": "url"}]},
}


def test_an_engagement_is_hidden_also_inside_slugs_paths_and_host_names(tmp_path):
    write_files(tmp_path, {"spaces/blue-heron/plan/roe.json": json.dumps(ROE).encode("utf-16")})
    said = {
        "For NORVANE FREIGHT.": "For <ORG_1>.",
        "cat /srv/norvane_freight/autumn-harbour-review.md": "cat /srv/<ORG_1>/<ORG_2>.md",
        "ping norvanevpn01": "ping <ORG_1>vpn01",
        "cd /workspace/blue-heron/loot": "cd /workspace/<ORG_1>/loot",
        "a blue heron flew by": None,
        "Ines Vogt told Oyelaran in #night-desk": "<PERSON_1> told <PERSON_2> in <OTHER_1>",
        "quillport and billing01": "<HOST_1> and <HOST_2>",
        "All web servers move freight, the CISO said on Slack to localhost": None,
    }
    output = sanitize_corpus(tmp_path, list(map(trajectory, said)), roe=(tmp_path / "spaces",))
    assert output.texts == [[masked or text] for text, masked in said.items()]


def test_a_workspace_of_ordinary_words_is_hidden_where_they_are_a_name(tmp_path):
    write_files(tmp_path, {"blue-heron/plan/roe.json": "{}"})
    given = [trajectory("Blue Heron is in blue_heron_notes.md")]
    output = sanitize_corpus(tmp_path, given, roe=(tmp_path / "blue-heron",))
    assert output.texts == [["<ORG_1> is in <ORG_1>_notes.md"]]


def test_a_file_without_a_client_is_reported_and_the_rest_of_it_counts(tmp_path):
    write_files(
        tmp_path, {"a.json": '{"engagement_name": "Blue Heron"}', "b.json": json.dumps(ROE)}
    )
    engagements = load_engagements([tmp_path / "a.json", tmp_path / "b.json"])
    (warning,) = engagements.warnings
    assert "a.json names no `client`" in warning
    assert "Blue Heron" in engagements.declared.declared()


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("cut.json", "not valid JSON, at line 1"),
        ("list.json", "not a JSON object"),
        ("gone.json", "cannot be read"),
        (".", "There is no roe.json"),
    ],
)
def test_a_file_that_cannot_be_used_is_refused_with_its_cause(tmp_path, name, cause):
    write_files(tmp_path, {"cut.json": '{"client": "Norv', "list.json": "[1, 2]"})
    with pytest.raises(InputError, match=cause):
        load_engagements([tmp_path / name])

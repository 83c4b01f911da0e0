"""What becomes of a model's proposals, which are marked «like this» here."""

import re

import pytest

from pii.base.findings import DropReason, PiiType
from pii.base.segments import Role, Segment
from pii.detection.recall.labels import label_type
from pii.detection.recall.proposals import Standard, judge
from pii.detection.recall.reader import Span

PERSON, ORG = PiiType.PERSON, PiiType.ORG
STANDARD = Standard("model", 0.1, wary=True)


def judged(marked, type=PERSON, score=0.99):
    spans = [
        Span(match.start() - 2 * number, match.end() - 2 * number - 2, type, score)
        for number, match in enumerate(re.finditer("«.*?»", marked))
    ]
    text = re.sub("[«»]", "", marked)
    detection = judge([Segment(text)], {0: spans}, STANDARD)
    return [text[f.start : f.end] for f in detection.findings], detection.drops


@pytest.mark.parametrize(
    ("marked", "type", "names"),
    [
        ("Ask J. R. «Okonkwright» today", PERSON, ["J. R. Okonkwright"]),
        ("Ask «Ines» van der «Berg» today", PERSON, ["Ines van der Berg"]),
        ("Ask «Anna»-Lena «Vogt»-Marsh today", PERSON, ["Anna-Lena Vogt-Marsh"]),
        ("Ask O'«Neill» today", PERSON, ["O'Neill"]),
        ("Ask «Dr Odalys» Fenwhistle's son", PERSON, ["Odalys Fenwhistle"]),
        ("It was «Vogt». «Berg» agreed", PERSON, ["Vogt", "Berg"]),
        ("Copy «Ines Vogt», «Tom Berg»", PERSON, ["Ines Vogt", "Tom Berg"]),
        ("Ask Mr March, or write: Dear Zorbla", PERSON, ["March", "Zorbla"]),
        ("It is on Maple Dr. Please call", PERSON, []),
        ("ask «ines» vogt today", PERSON, ["ines vogt"]),
        ("We paid Blue River Ltd today", ORG, ["Blue River Ltd"]),
        ("«Tartu» 51004\nin «Tartu» 12000 people", PiiType.LOCATION, ["Tartu", "51004", "Tartu"]),
        ("Ask «Odalys the» plumber", PERSON, ["Odalys"]),
        ("Dear Customer, hello", PERSON, []),
        ("«Norvane» Holdings, Inc. paid", ORG, ["Norvane Holdings, Inc"]),
        ("The «Board» and the «Second Chamber» met", ORG, []),
        ("Under the «Data Protection» Act", ORG, []),
        ("«Leeds County Court» sat", ORG, ["Leeds County Court"]),
        ("«LOL», see you «Tuesday»", ORG, []),
    ],
)
def test_names_are_whole(marked, type, names):
    assert judged(marked, type)[0] == names


@pytest.mark.parametrize(
    "marked",
    [
        "raise «ValueError»(message)",
        "value = fields.«Nested»(schema)",
        "Run «Nmap», then «Docker Compose» and «Active Directory» checks",
        "import quillo\nWe parse it with «Quillo» first",
        "See «AUTHORS».rst for that",
        "class «Zorbla»(Base):",
        "print(ds.ZorblaDepth)\nThe «ZorblaDepth» is wrong",
        'setup(license="«MIT»")',
        "Map it to «MITRE ATT&CK» first",
        "Try «Kerberoasting» next",
        "Crack it with «John» the Ripper, or «Cain and Abel»",
        "Try «AS-REP» Roasting, then «Dirty Pipe»",
        "Nmap and Nikto show Nginx, Redis and a «Cisco ASA»",
    ],
)
def test_code_and_tools_are_left_alone(marked):
    names, drops = judged(marked, ORG)
    assert names == []
    assert {drop.reason for drop in drops} == {DropReason.EXEMPT}


@pytest.mark.parametrize(
    ("marked", "type"),
    [
        ("total = add(a, b)  # ask «Wendeline»", PERSON),
        ('setup(name="x", author="«Odalys Fenwhistle»")', PERSON),
        ("12:00:01 auth.login ok=1 tenant=«Quillon» id=7", ORG),
        ("cp /srv/«Vogt»/letter.doc /tmp/", PERSON),
        ("ls: «Hesper»_Dunmore.pdf", ORG),
        ("«McZorbla» wrote from ann.McZorbla@example.org", ORG),
        ("They left the U.S.\n«Ines Vogt»", PERSON),
        ("«Julia» set up Nginx and Redis", PERSON),
        ("«Jenkins» said no", PERSON),
        ("«Swift Freight» paid", ORG),
        ("«John» ran John the Ripper", PERSON),
        ("Nmap and Nikto show Nginx and Redis at «Cisco»", ORG),
    ],
)
def test_real_names_in_code_are_still_found(marked, type):
    assert judged(marked, type)[0] == re.findall("«(.*)»", marked)


def test_a_name_among_tools_is_a_tool():
    assert judged("We found Tomcat and «Jenkins» behind Nginx, and Redis")[0] == []


def test_a_lone_surname_is_a_person_like_its_full_name():
    spans = [Span(0, 9, PERSON, 0.99), Span(16, 20, ORG, 0.99)]
    detection = judge([Segment("Ines Vogt came. Vogt left.")], {0: spans}, STANDARD)
    assert [finding.type for finding in detection.findings] == [PERSON, PERSON]


def test_a_weak_guess_at_an_everyday_word_is_no_name():
    assert judged("The «timesheet» is late", ORG, 0.3)[0] == []
    assert judged("The «zorbla» is late", ORG, 0.3)[0] == ["zorbla"]


def test_a_credential_in_code_is_not_taken_for_code():
    assert judged("login(«hunter»)", PiiType.CREDENTIAL)[0] == ["hunter"]


def test_a_weak_proposal_is_dropped_once_with_its_score():
    names, drops = judged("Ask «Zorbla» or «Zorbla»", score=0.07)
    assert names == []
    assert [(d.text, d.reason, d.score) for d in drops] == [
        ("Zorbla", DropReason.UNDER_THRESHOLD, 0.07)
    ]


@pytest.mark.parametrize(("known", "hidden"), [(4, 6), (2, 2)])
def test_a_column_that_is_mostly_names_is_all_names(known, hidden):
    cells = ["Ines Vogt", "Tom Berg", "Ada Marsh", "Li Wu", "summer rain", "Hope Day", "Total"]
    block = [Segment(cell, "Sheet 1", "Owner", Role.CELL) for cell in cells]
    block.append(Segment("Paid", "Sheet 1", "Status", Role.CELL))
    spans = {number: [Span(0, len(cells[number]), PERSON, 0.99)] for number in range(known)}
    assert [f.segment for f in judge(block, spans, STANDARD).findings] == list(range(hidden))


@pytest.mark.parametrize(
    ("label", "type"),
    [
        ("O", None),
        ("B-MISC", None),
        ("I-PER", PERSON),
        ("B-GIVENNAME", PERSON),
        ("S-COMPANY_NAME", ORG),
        ("I-USERNAME", PiiType.USERNAME),
        ("B-EMAIL_ADDRESS", PiiType.EMAIL),
        ("I-DATEOFBIRTH", PiiType.DOB),
        ("B-SOMETHING_NEW", PiiType.OTHER),
    ],
)
def test_labels_of_other_models_are_understood(label, type):
    assert label_type(label) is type

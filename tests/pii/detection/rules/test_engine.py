"""What holds for all rules: offsets, segments, hints, tokens, encodings."""

import base64
import json
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pii.base.findings import PiiType
from pii.base.segments import Role, Segment
from pii.base.tokens import ANY_TOKEN
from pii.detection.rules import find, home_prefix_start
from pii.detection.rules.catalog import rules
from pii.detection.rules.folding import fold
from tests.support.rule_examples import example, filled

KEY = filled("ghp_{{alnum:36}}")
EXAMPLES = [example(written).segment for rule in rules() for written in rule.finds]
PIECES = st.sampled_from(
    [
        *"@.:/\\\"'=<>[]()%-_ \n\t\x00\x02+#ß🎉密",
        *("password", "http://", "/home/", "%40", "\\u0040", "\\n", "[PII_EMAIL_1]", "<CRED_2>"),
        *(segment.text for segment in EXAMPLES[90::3]),
    ]
)
TEXTS = st.lists(PIECES, max_size=12).map("".join)
HINTS = st.sampled_from(["", "password", "last_name", "phone", "address", "To", "user", "ssn"])


def values(text, **more):
    return [text[f.start : f.end] for f in find([Segment(text, **more)])]


@given(st.text(st.characters(min_codepoint=0xA1, categories=["So", "Lo", "Mn"])))
def test_offsets_are_string_indices(prefix):
    findings = find([Segment(f"{prefix} 198.51.100.7 {prefix} {KEY}")])
    first, second = len(prefix) + 1, 2 * len(prefix) + 15
    assert [(f.start, f.end) for f in findings] == [(first, first + 12), (second, second + 40)]


@given(TEXTS)
def test_folding_keeps_every_offset(text):
    assert len(fold(text)) == len(text)


@given(st.lists(st.tuples(TEXTS, HINTS), max_size=5))
def test_findings_lie_in_their_segment_and_outside_tokens(texts):
    segments = [Segment(text, hint=hint) for text, hint in texts]
    for finding in find(segments):
        text = segments[finding.segment].text
        assert 0 <= finding.start < finding.end <= len(text)
        tokens = (token.span() for token in ANY_TOKEN.finditer(text))
        assert not any(start < finding.end and finding.start < end for start, end in tokens)


def test_segments_are_read_together_as_they_are_alone():
    alone = [
        (number, f.start, f.end, f.detector)
        for number, segment in enumerate(EXAMPLES)
        for f in find([segment])
    ]
    assert [(f.segment, f.start, f.end, f.detector) for f in find(EXAMPLES)] == alone


def test_no_value_spans_two_segments():
    assert find([Segment(text) for text in ("password:", "Wal9rus", "Phone:", "", "5550119")]) == []
    assert find([]) == []


def test_threads_get_the_same_findings():
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(find, [EXAMPLES] * 8)) == [find(EXAMPLES)] * 8


def test_adjacent_and_repeated_values_are_separate():
    assert values("10.0.0.5 10.0.0.6,10.0.0.5") == ["10.0.0.5", "10.0.0.6", "10.0.0.5"]
    assert values("202-555-0119 202-555-0186") == ["202-555-0119", "202-555-0186"]


def test_the_host_of_an_email_address_is_no_finding_of_its_own():
    text = "example.net,jo@example.org,db.example.com"
    assert values(text) == ["example.net", "jo@example.org", "db.example.com"]


def test_the_parts_of_a_url_are_findings_too():
    url = f"https://ines:Wal9rus@git.example.org/a?to=jo@example.net&k={KEY}"
    assert {url, "ines", "Wal9rus", "git.example.org", "jo@example.net", KEY} <= set(values(url))


@pytest.mark.parametrize(
    ("hint", "text", "type"),
    [
        ("DB_PASSWORD", "482913", PiiType.CREDENTIAL),
        ("x-api-key", filled("{{hex:20}}"), PiiType.CREDENTIAL),
        ("Пароль", "зима", PiiType.CREDENTIAL),
        ("CONTRASENA", "verde", PiiType.CREDENTIAL),
        ("用户密码", "hunter", PiiType.CREDENTIAL),
        ("Phone Number (home)", "5550119", PiiType.PHONE),
        ("employee.lastName", "Vogt", PiiType.PERSON),
        ("SSN", "536904399", PiiType.SSN),
        ("Date of Birth", "3/17/85", PiiType.DOB),
        ("address_line_1", "88 Heron Vale", PiiType.ADDRESS),
    ],
)
def test_a_hint_is_evidence(hint, text, type):
    assert [(f.start, f.end, f.type) for f in find([Segment(text, hint=hint)])] == [
        (0, len(text), type)
    ]
    assert values(text) == []
    assert values(text, hint=hint, role=Role.KEY) == []


@pytest.mark.parametrize(
    ("hint", "text"),
    [
        ("max_tokens", "128000"),
        ("password_min_length", "12345"),
        ("password", ""),
        ("password", "false"),
        ("api_key", "${API_KEY}"),
        ("name", "Read File"),
        ("id", "call_8fK2pQ7x"),
        ("file_id", "file-8fK2pQ7x"),
        ("compass", "north-east"),
    ],
)
def test_some_hints_are_no_evidence(hint, text):
    assert values(text, hint=hint) == []


@pytest.mark.parametrize("name", ["report.zip", "notes.md", "model.pt", "logo.ai", "run.sh"])
def test_a_file_name_is_no_host(name):
    assert values(name, role=Role.NAME) == []


def test_a_file_can_be_named_after_a_value():
    assert values("db01.corp.example.net.log", role=Role.NAME) == ["db01.corp.example.net"]
    assert values("scan_536-90-4399.pdf", role=Role.NAME) == ["536-90-4399"]


def test_what_is_left_of_a_partly_hidden_secret_still_goes():
    assert values('password = "Wal9 <PERSON_1> rus7"') == ["Wal9", "rus7"]


def test_layers_of_encoding_are_opened():
    inner = base64.b64encode(json.dumps({"a": json.dumps({"k": KEY})}).encode()).decode()
    assert values(f"blob {inner} end") == [inner]
    twice = quote(quote("jo@example.net"))
    assert twice in values(f"next={twice}&x=1")
    wide = base64.b64encode("net user jo Wal9rus /add".encode("utf-16-le")).decode()
    assert values(f"powershell -enc {wide}") == [wide]


@pytest.mark.parametrize("depth", [1, 2, 3])
def test_escapes_of_nested_json_stay_whole(depth):
    text = json.dumps({"password": "Wal9rus", "log": "sent\n198.51.100.7\tok"})
    for _ in range(depth - 1):
        text = json.dumps(text)
    assert values(text) == ["Wal9rus", "198.51.100.7"]


@pytest.mark.parametrize(
    "prefix",
    [
        "/home/",
        "/Users/",
        "C:\\Users\\",
        "C:\\\\Users\\\\",
        "c:/users/",
        "/mnt/c/Users/",
        "/c/Users/",
    ],
)
def test_a_home_prefix_is_found_whole(prefix):
    text = f"cd {prefix}nvogt"
    (finding,) = find([Segment(text)])
    assert text[finding.start : finding.end] == "nvogt"
    assert home_prefix_start(text, finding) == len("cd ")


def test_a_dashed_home_has_no_prefix():
    text = "-Users-nvogt-src"
    assert home_prefix_start(text, *find([Segment(text)])) is None


@pytest.mark.parametrize(
    "unit",
    [*".1@[(\\%-:/ ", "1.", "1 ", "a.", "a@", "a:", "A ", "pwd=", "pwd=(", "密码", "://a", "%41"],
)
def test_a_value_is_found_after_a_long_run(unit):
    assert KEY in values(f"{unit * (20_000 // len(unit))}\n\n. {KEY}")

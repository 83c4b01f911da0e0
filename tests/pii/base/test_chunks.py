import pytest
from hypothesis import given
from hypothesis import strategies as st

from pii.base.chunks import cut
from pii.base.tokens import TOKEN

PIECES = st.sampled_from(["word", " ", "\n", "\n\n", "\r\n", "😀", "[PII_EMAIL_12]", "x" * 50])


@given(st.lists(PIECES).map("".join), st.integers(20, 90))
def test_chunks_join_back_and_hold_whole_tokens(text, limit):
    chunks = list(cut(text, limit))
    assert "".join(chunks) == text
    assert all(0 < len(chunk) <= limit for chunk in chunks)
    assert [token for chunk in chunks for token in TOKEN.findall(chunk)] == TOKEN.findall(text)


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("aaaaaaaaaa\n\nbb\ncc dddddddd", "aaaaaaaaaa\n\n"),
        ("aaaaaaaaaaa\nbb cccccccccccc", "aaaaaaaaaaa\n"),
        ("a" * 30, "a" * 20),
        ("a" * 15 + "[PII_ORG_1]", "a" * 15),
    ],
)
def test_cuts_at_paragraphs_then_lines_then_anywhere(text, first):
    assert next(cut(text, 20)) == first


def test_a_sterilizer_gets_at_most_20000_characters():
    assert [len(chunk) for chunk in cut("x" * 45_000)] == [20_000, 20_000, 5_000]

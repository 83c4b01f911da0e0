import base64
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pii.base.decoding import decode
from pii.base.errors import ItemError, NoTextError

LOG = "step finished without error\r\n"
LINES = [
    "mail oda.brekke@example.org\r\n",
    "SSN 536-90-4399",
    "Ода Брекке звонила\r\n",
    "山田太郎\r\n",
]


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "utf-32-le"])
@pytest.mark.parametrize("line", LINES)
@pytest.mark.parametrize("lines_before", [1, 20, 2_000])
def test_wide_lines_after_a_log_never_pass_as_text(encoding, line, lines_before):
    with pytest.raises(ItemError):
        decode(LOG.encode() * lines_before + line.encode(encoding))


@pytest.mark.parametrize("lines_before", [3, 2_000])
def test_the_cause_is_named(lines_before):
    with pytest.raises(ItemError, match="mixes two text encodings"):
        decode(LOG.encode() * lines_before + LINES[0].encode("utf-16-le"))


@pytest.mark.parametrize("line", [*LINES[:2], "Oda Brekke called\n"])
@pytest.mark.parametrize("encoding", ["ascii", "utf-16-be"])
def test_other_lines_after_a_wide_log_never_pass_as_text(line, encoding):
    with pytest.raises(ItemError, match="mixes two text encodings"):
        decode((LOG * 50).encode("utf-16") + line.encode(encoding))


@pytest.mark.parametrize(
    "text",
    [
        "これはひらがなだけのぶんしょうです。あしたのかいぎはごぜんじゅうじからです。\r\n",
        "会议将于明天上午十点在三楼举行，请各位同事准时参加并携带相关材料。\r\n",
        "會議將於明天上午十點在三樓舉行，請各位同事準時參加。\r\n",
        "╔════╦════╗ ──────── 名前 ║ Ода Брекке ║\r\n",
    ],
)
def test_wide_text_in_any_script_is_read(text):
    assert decode(text.encode("utf-16"))[0] == text


@pytest.mark.parametrize(
    "text",
    [
        "\x1b[32mINFO\x1b[0m Zoë signed in\n" * 9,
        "\x1b]0;title\x07\x1b(B\x1b[m$ ls\n" * 9,
        "1/9 [==>...]\b\b\b\b\b\b\b\b\r2/9 done\n" * 9,
        LOG + "\0" * 4_096 + LOG,
        "a string of C\0\nanother\n\0and the last\n",
        "HOME=/home/ivogt\0LANG=C\0TERM=xterm\0",
    ],
)
def test_what_terminals_and_crashes_leave_in_a_log_is_text(text):
    assert decode(text.encode()) == (text, "utf-8")


def test_binary_data_is_no_text_even_after_a_long_log():
    with pytest.raises(NoTextError):
        decode(random.Random(1).randbytes(2_000))
    with pytest.raises(ItemError, match="binary data"):
        decode(LOG.encode() * 2_000 + b"\0\0\0\0\x03\x11packed")


@given(st.binary(min_size=30, max_size=600))
def test_base64_is_read_as_it_stands(data):
    text = f"file: {base64.b64encode(data).decode()}\n"
    assert decode(text.encode())[0] == text

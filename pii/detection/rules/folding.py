"""Text as the rules read it: one spelling for each digit, space and dash, at the same offsets."""

import re
import unicodedata

from pii.base.tokens import PLACEHOLDER, TOKEN

# Stands for each character of a token, so that no rule reads a token, or reads past one.
MASK = "\x02"

# Stands for an accent or vowel sign that is a character of its own, which `\w` would not match.
_MARK = "\u01c0"

_CONTROLS = {"\0": "\n", MASK: " "}
_UNCHANGED_ASCII = bytes(code for code in range(128) if chr(code) not in _CONTROLS)
_DIGIT_ZEROS = "٠۰०০๐"
_PLAIN = {
    **_CONTROLS,
    **dict.fromkeys("\u00a0\u202f\u205f\u3000", " "),
    **{chr(code): " " for code in range(0x2000, 0x200B)},
    **dict.fromkeys("‐‑‒–—−﹣", "-"),
    **dict.fromkeys("\u0085\u2028\u2029", "\n"),
    **dict.fromkeys("“”„«»「」『』", '"'),
    **dict.fromkeys("‘’", "'"),
    **{chr(code + 0xFEE0): chr(code) for code in range(0x21, 0x7F) if chr(code) not in ",;"},
    **{chr(ord(zero) + digit): str(digit) for zero in _DIGIT_ZEROS for digit in range(10)},
    **{
        chr(code): _MARK
        for code in range(0x300, 0x1E00)
        if unicodedata.category(chr(code))[0] == "M"
    },
    "İ": "I",
}
# A line break or tab that is written as an escape ends a word, except where the backslash
# belongs to a Windows path or account name.
_WRITTEN_BREAK = re.compile(
    r"""\\(?:
        (?: (?<=\b[A-Za-z]:\\) | (?<=[Uu]sers\\) | (?<=Settings\\) | (?<=home\\) )
        (?: \\*+[\w.$~-]++ )
      | (?<!\\\\) \\{0,7}+ ([nrt])
    )""",
    re.VERBOSE,
)


def fold(text: str) -> str:
    rare = _CONTROLS if text.isascii() else text.encode().translate(None, _UNCHANGED_ASCII).decode()
    for character in set(rare):
        if character in _PLAIN:
            text = text.replace(character, _PLAIN[character])
    if "\\" in text:
        text = _WRITTEN_BREAK.sub(_blank, text)
    if "[" in text:
        text = TOKEN.sub(_mask, text)
    if "<" in text:
        text = PLACEHOLDER.sub(_mask, text)
    return text


def _blank(match: re.Match[str]) -> str:
    """A written line break becomes a vertical tab: a quoted value goes on past it."""
    if not match[1]:
        return match[0]
    return ("\t" if match[1] == "t" else "\v") * len(match[0])


def _mask(match: re.Match[str]) -> str:
    return MASK * len(match[0])

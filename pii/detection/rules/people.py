"""Names of people and of their accounts, where a label or a place gives them away."""

import re
from collections.abc import Sequence

from pii.base.findings import Finding
from pii.detection.rules.catalog import Offsets, regex, words
from pii.detection.rules.fields import Field, Form, ends_line, is_code, is_placeholder

_HOME_PREFIX = re.compile(
    r"""(?: (?:\\\\\?\\)?\b[A-Z]: | /mnt/[a-z] | /cygdrive/[a-z] | (?<![\w.])/[a-z](?=/Users)
          | /(?:var|usr|export|data|nfs|net|srv|gpfs|cluster) (?=/home)
          | /System/Volumes/Data | /Volumes/Macintosh\ HD )?
        (?:\\*/|\\+) (?:home|Users|Documents\ and\ Settings) (?:\\*/|\\+) \Z""",
    re.VERBOSE | re.IGNORECASE,
)
_NAME = r"{name_word}(?:,? (?:{name_particle} ){0,2}{name_word}(?![:=])){0,4}"
_WHOLE_NAME = (
    r"{name_word}(?:(?:,? +|,)(?:{name_particle} +){0,2}{name_word}){0,4}(?: \d(?:nd|rd|th))?"
)
_CAPTION = r"(?i)\b(?:first|last|sur|fore|user|full|given|family|middle|nick|vor|nach)?names?\b"
_ACCOUNT = r"[^\W_][\w.$+-]{0,63}(?:\\{1,2}[\w.$-]{1,63})?"
_FREE_TEXT_CHARS = 300


def home_prefix_start(text: str, finding: Finding) -> int | None:
    """Where the home folder that ends with this user name starts, if `~` can stand for it."""
    if not finding.detector.startswith("home-path"):
        return None
    prefix = _HOME_PREFIX.search(text, max(finding.start - 80, 0), finding.start)
    return prefix.start() if prefix else None


def account_name(text: str, start: int, end: int) -> Sequence[Offsets]:
    """Any account but those that every machine has."""
    value = text[start:end].lower()
    if value in words("shared_account") or value in words("no_value"):
        return ()
    return () if value in words("common_word") or value.isdigit() else ((start, end),)


def handle(text: str, start: int, end: int) -> Sequence[Offsets]:
    """An @name, unless it is a decorator, an annotation, a documentation tag or a variable."""
    value = text[start:end]
    if value.lower() in words("at_word") or regex(r"(?:[A-Z][a-z]+)*{annotation}").fullmatch(value):
        return ()
    before = text[max(start - 60, 0) : start - 1].rpartition("\n")[2]
    if _is_css(text, value, before, end):
        return ()
    if regex(r"(?:\s*\d+:)?[\s+>-]*").fullmatch(before):
        is_alone = regex(r"[\w.]*[ \t]*(?:#[^\n]{0,200})?[\r\n\v]").match(text, end)
        if is_alone and regex(r"[^\n]*\s+(?:\d+:\s*)?[+-]?\s*(?:@|{declaration})").match(
            text, end, end + 400
        ):
            return ()
    if regex(r"\s*(?:/?\*+|///)\s*").fullmatch(before) and value.islower():
        return ()
    is_variable = regex(r"(?:[=<>(]|\b(?:DECLARE|SET|VALUES|my|return)) ?\Z").search(before)
    return () if is_variable or regex(r" ?(?:[-+|]?=|<<|\{)").match(text, end) else ((start, end),)


def _is_css(text: str, word: str, before: str, end: int) -> bool:
    """`@page Section1 {`, or the font `"@SimSun"`, as Word names one for upright text."""
    if word.lower() in words("css_at_rule") and regex(r"[^\n@]{0,160}?\s*[{;]").match(text, end):
        return True
    return bool(regex(r"""(?i)font(?:-family|-alt)?\s*:[^;{}]*\Z""").search(before))


def username(field: Field) -> Sequence[Offsets]:
    value = field.value
    if field.form is Form.HINT and " " in value:
        return full_name(field)
    if len(value) < 2 or not regex(_ACCOUNT).fullmatch(value) or not _is_given(field):
        return ()
    if regex(r"(?i:\D*(?:user|name|login)\D*)|[A-Z]+_[A-Z_]+").fullmatch(value):
        return ()
    return () if _is_variable(field) else account_name(field.text, field.start, field.end)


def _is_given(field: Field) -> bool:
    """Whether the label introduces an account, and not the rest of a sentence."""
    if field.form is Form.PROSE:
        return (
            field.label.lower().endswith("name")
            and field.text.endswith(" is ", 0, field.start)
            and not regex(r"[a-z]+(?:ed|ing|ble)").fullmatch(field.value)
        )
    if field.form is Form.COLON:
        is_chat_turn = field.label.lower() == "user" and field.value.istitle()  # "User: Thanks."
        return ends_line(field) and not is_chat_turn
    return True


def _is_variable(field: Field) -> bool:
    """`ines.vogt` reads like an attribute, so only the line around it tells them apart."""
    if is_placeholder(field.value):
        return True
    if regex(r"[a-z]+\.[a-z]+").fullmatch(field.value) and not field.is_delimited:
        is_spaced = field.text.endswith(" = ", 0, field.start)
        owner = field.value.partition(".")[0]
        return (
            is_spaced
            or owner in words("code_object")
            or field.text.startswith((")", "("), field.end)
        )
    return is_code(field)


def user_id(field: Field) -> Sequence[Offsets]:
    value = field.value
    if field.form is Form.PROSE or not regex(r"-?[\w|:.@-]{4,80}").fullmatch(value):
        return ()
    if not regex(r"\d").search(value):
        return username(field)
    return () if is_placeholder(value) or is_code(field) else field.spans


def name(field: Field) -> Sequence[Offsets]:
    """Under a label such as `last_name`, where one word is enough."""
    if not field.is_delimited:
        return _bare_name(field)
    value = field.value
    if not regex(r"[^\W\d_](?:[^\W\d_]|[ .,'/()\"-]){0,79}").fullmatch(value):
        return ()
    said = value.lower().split()
    is_sentence = len(said) > 1 and said[0] in words("common_word") and not value.istitle()
    is_caption = is_sentence or regex(_CAPTION).search(value)
    if is_caption or len(said) > 6 or is_placeholder(value) or value in words("code_word"):
        return ()
    return field.spans


def _bare_name(field: Field) -> Sequence[Offsets]:
    match = regex(_NAME).match(field.text, field.start)
    if not match and " " in field.label and ends_line(field):  # typed into a form, in lower case
        match = regex(r"{letter}{2,30}").fullmatch(field.text, field.start, field.end)
    if field.form is Form.PROSE or not match or is_code(field) or is_placeholder(match[0]):
        return ()
    first = match[0].split()[0].lower()
    if (
        first in words("common_word")
        or regex(_CAPTION).search(first)
        or field.text.startswith(("(", "_"), match.end())
    ):
        return ()
    return (match.span(),)


def full_name(field: Field) -> Sequence[Offsets]:
    """Under a label such as `author`, which can also hold a role, a program or an account."""
    if field.form is Form.HINT and _is_informal_name(field):
        return account_name(field.text, field.start, field.end)
    if not field.is_delimited:
        spans = _bare_name(field)
    else:
        match = regex(rf"({_WHOLE_NAME})(?: ?[<(].*)?").fullmatch(
            field.text, field.start, field.end
        )
        spans = (match.span(1),) if match else ()
    return [span for span in spans if _is_personal(field.text[slice(*span)])]


def _is_informal_name(field: Field) -> bool:
    """An author's account or first name, or a full name without capitals."""
    value = field.value.lower()
    if not words("no_person").isdisjoint(value.split()):
        return False
    if regex(r"(?i)(?:author|committer|assignee|reporter|modified.?by)\Z").search(field.label):
        return bool(regex(r"{letter}[\w.-]{2,30}").fullmatch(value))
    is_words = regex(r"{letter}{2,20}(?: {letter}{2,20}){1,2}").fullmatch(value)
    return bool(is_words) and "full" in field.label.lower()


def person(text: str, start: int, end: int) -> Sequence[Offsets]:
    return ((start, end),) if _is_personal(text[start:end]) else ()


def _is_personal(value: str) -> bool:
    said = regex(r"[ ,]+").split(value.lower())
    if any(word in words("no_person") for word in said) or is_placeholder(value):
        return False
    return len(said) > 1 or not regex(r"[A-Za-z'.-]+").fullmatch(value)


def name_column(field: Field) -> Sequence[Offsets]:
    """A table's "Name" is mostly a person's. In JSON it is as often a tool's or a step's."""
    return full_name(field) if field.in_table else ()


def mailbox_field(field: Field) -> Sequence[Offsets]:
    return display_names(field.text, field.start, field.end)


def display_names(text: str, start: int, end: int) -> Sequence[Offsets]:
    """The names before the addresses of a mail header."""
    mailbox = r"""(?:\A|[,;] ?)"?([^\W\d_][^"<>@;:=\x02]{0,79}?)"? ?<[^<>\s@]{0,80}[@\x02]"""
    names = regex(mailbox).finditer(text[start:end])
    return [(start + name.start(1), start + name.end(1)) for name in names]


def free_text(field: Field) -> Sequence[Offsets]:
    """Whatever a field holds, when its name alone makes it personal."""
    value = field.value
    if len(value) > _FREE_TEXT_CHARS or is_placeholder(value) or value in words("code_word"):
        return ()
    return field.spans if regex(r"\w\w").search(value) else ()

"""Phone numbers. `phonenumbers` takes long to import and to run, so it sees candidates only."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING

from pii.detection.rules.catalog import Offsets, regex

if TYPE_CHECKING:
    from phonenumbers import PhoneNumber

_GROUP = re.compile(r"\d+")
_EXTENSION = re.compile(r" ?(?:[xX]|,? ?(?i:ext)\.? ?)\d{1,6}(?!\w)")
# The countries that write a leading 0, most used first.
_TRUNK_REGIONS = "GB FR DE AU JP KR IN IT NL CH TR VN CN BE SE AT ZA IE NZ ID PH NG UA FI"
_NO_PHONE = r"""(?x:
    {date}(?!.?\d) | {date}\ \d\d: | (?:19|20)\d\d\ ?-\ ?(?:19|20)\d\d(?!.?\d)
  | \d+\.\d{1,2}(?![\d.]) | \d{1,3}(?:\.\d{1,3}){3}(?![\d.])
)"""
_DUMP = r"(?:\d\d ){5} (?!0[1-9](?: \d\d){4}(?! ))[\da-f]{2} [\da-f]{2}\b"
_LISTED = r"(?: ?[,;/] ?| (?:or|and|oder|ou|o|или) )({phone_number})"
_FEWEST_DIGITS = 7
_MOST_DIGITS = 15


def international(text: str, start: int, end: int) -> Sequence[Offsets]:
    """The number at the start of a run of digit groups, which may go on with a date or a count."""
    import phonenumbers

    if regex(r"\+ \d+").fullmatch(text, start, end):  # a sum
        return ()
    possible: Sequence[Offsets] = ()
    has_plus = "+" in text[start : start + 2]
    for stop in _group_ends(text, start, end):
        digits = "".join(_GROUP.findall(text[start:stop].replace("(0)", "")))
        digits = digits if has_plus else digits.removeprefix("011").removeprefix("00")
        if not _FEWEST_DIGITS < len(digits) <= _MOST_DIGITS:
            continue
        try:
            number = phonenumbers.parse(f"+{digits}")
        except phonenumbers.NumberParseException:
            return ()
        if phonenumbers.is_valid_number(number):
            return _with_extension(text, start, stop)
        # Numbering plans change, and people mistype: after a plus, the length is enough.
        if has_plus and not possible and _is_possible(text[start:stop], number):
            possible = _with_extension(text, start, stop)
    return possible


def _is_possible(written: str, number: "PhoneNumber") -> bool:
    import phonenumbers

    if regex(r"\+\d+\.\d+|\+\d{1,3}(?: 000)+").fullmatch(written) or regex("{date}").search(
        written
    ):
        return False
    reason = phonenumbers.is_possible_number_with_reason(number)
    return reason == phonenumbers.ValidationResult.IS_POSSIBLE or len(_GROUP.findall(written)) > 3


def national(text: str, start: int, end: int) -> Sequence[Offsets]:
    """A number with a leading 0 that is valid in some country."""
    if regex("{date}").match(text, start) or regex(_DUMP).match(text, start):
        return ()
    for stop in _group_ends(text, start, end):
        groups = _GROUP.findall(text[start:stop])
        digits = "".join(groups)
        if not 9 <= len(digits) <= 12 or _is_counting(groups):
            continue
        # Many short groups are a table or a dump, unless another phone number follows.
        if stop < end and not regex(r" (?:0[1-9]|(?:19|20)\d\d(?!.?\d))|/").match(text, stop):
            continue
        if any(plan.fullmatch(digits) for plan in _national_plans()):
            return _with_extension(text, start, stop)
    return ()


@cache
def _national_plans() -> list[re.Pattern[str]]:
    """Each country's patterns for fixed and mobile numbers: far quicker than parsing for each."""
    from phonenumbers import PhoneMetadata

    plans = []
    for region in _TRUNK_REGIONS.split():
        metadata = PhoneMetadata.metadata_for_region(region)
        kinds = (metadata.fixed_line, metadata.mobile, metadata.toll_free) if metadata else ()
        plans += [
            re.compile(f"0?(?:{kind.national_number_pattern})")
            for kind in kinds
            if kind and kind.national_number_pattern
        ]
    return plans


def _is_counting(groups: list[str]) -> bool:
    steps = {int(b) - int(a) for a, b in pairwise(groups)}
    return len(groups) > 3 and len(steps) == 1


def labelled(text: str, start: int, end: int) -> Sequence[Offsets]:
    """The number after a label, and those that are listed with it."""
    spans = list(_plausible(text, start, end))
    while spans and (more := regex(_LISTED).match(text, spans[-1][1])):
        if not (found := _plausible(text, *more.span(1))):
            break
        spans += found
    return spans


def _plausible(text: str, start: int, end: int) -> Sequence[Offsets]:
    """After a word such as "phone", any number of a phone's length but a date or an amount."""
    if regex(_NO_PHONE).match(text, start):
        return ()
    if text[start] == "+" and (spans := international(text, start, end)):
        return spans
    for stop in _group_ends(text, start, end):
        digits = "".join(_GROUP.findall(text, start, stop))
        if _FEWEST_DIGITS <= len(digits) <= _MOST_DIGITS and len(set(digits)) > 1:
            return _with_extension(text, start, stop)
    return ()


def _group_ends(text: str, start: int, end: int) -> list[int]:
    """Where the number could end, longest first: only at a space or a slash."""
    ends = [group.end() for group in _GROUP.finditer(text, start, end)]
    return [stop for stop in reversed(ends) if stop == end or text[stop] in " /"]


def _with_extension(text: str, start: int, end: int) -> Sequence[Offsets]:
    extension = _EXTENSION.match(text, end)
    return ((start, extension.end() if extension else end),)

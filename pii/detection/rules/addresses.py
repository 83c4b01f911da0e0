"""A street address as one finding: from the part that a rule knows, outwards to the whole."""

from collections.abc import Sequence

from pii.detection.rules.catalog import Span, regex, words
from pii.detection.rules.fields import Field, Form, is_placeholder

_BEFORE = r"{<}(?<![\d][.,:/-])(?:{address_unit},?\s{1,3})?(?:{house_number},? ){0,2}\Z"
# Lines of an address may be indented or quoted.
_JOINT = r"(?: ?,? ?[\r\n\v]{1,4}[ \t>|*?]{0,12}(?:, )?| ?, ?| - | )"
_PARTS = (
    rf"{_JOINT}(?:(?P<unit>{{address_unit}})|(?P<code>{{post_code}})(?![\w/:%]|[.,-]\d| ?{{measure}})"
    r"|(?P<place>{place}(?![\w@]| ?[:=]|\.\w)))"
)
_LOWER_CASE_PLACES = (
    rf"(?:{_JOINT}(?:[^\W\d_]{{2,20}}[ -]?){{1,3}}){{1,3}}?{_JOINT}{{post_code}}{{>}}"
)
_MOST_PLACES = 4


def whole_address(text: str, start: int, end: int) -> Sequence[Span]:
    # "On Baker Street": the capital of a sentence's first word makes it no name.
    while first := regex(r"([^\W\d]+) (?=\S+ )").match(text, start, end):
        if first[1].lower() not in words("sentence_start"):
            break
        start = first.end()
    before = regex(_BEFORE).search(text, max(start - 36, 0), start)
    if before and not regex(r"(?:19|20)\d\d, ").fullmatch(before[0]):
        start = before.start()
    return ((start, _end(text, start, end)),)


def _end(text: str, start: int, end: int) -> int:
    """Units, places and post codes follow in any order; a sentence or a signature does not."""
    position, places, has_code = end, 0, False
    is_lower_case = text[start:end].islower()
    while True:
        part = regex(_PARTS).match(text, position)
        if not part:
            rest = (
                is_lower_case and not has_code and regex(_LOWER_CASE_PLACES).match(text, position)
            )
            return rest.end() if rest else end
        joint = text[position : part.start(part.lastgroup or 0)]
        is_new_paragraph = joint.count("\n") > 1
        position = part.end()
        if part["place"]:
            places += 1
            if places > _MOST_PLACES or part["place"].split()[0].lower() in words("sentence_start"):
                return end
            is_country = part["place"].lower() in words("country")
            if has_code and places > 1 and not is_country and joint.strip(" "):
                return end
            if is_country or (not is_new_paragraph and _is_place(text, position, joint)):
                end = position
        elif part["unit"] or not has_code:
            has_code = has_code or bool(part["code"])
            places = 0 if part["code"] and not places else places
            end = position
        else:
            return end
        if position - start > 300:
            return end


def _is_place(text: str, end: int, joint: str) -> bool:
    """On a new line, a capitalised word that a sentence follows is that sentence's first."""
    return "\n" not in joint or not regex(r" [^\W\dA-Z]").match(text, end)


def labelled(field: Field) -> Sequence[Span]:
    if field.is_delimited:
        value = field.value
        is_technical = regex(
            r"[^ ]*[@/:_][^ ]*|0x.*|[\w-]+(?:\.[\w-]+)+|[\w-]+|.*[{=(].*"
        ).fullmatch(value)
        is_street = "street" in field.label.lower() and regex(r"[^\W\d_]{3,}").fullmatch(value)
        if (is_technical and not is_street) or len(value) > 300 or is_placeholder(value):
            return ()
        is_caption = "address" in value.lower() or not regex(r"[^\W\d]{2}").search(value)
        has_number = (
            regex(r"\d|,|[\u2e80-\ud7ff]{4}").search(value) or "address" not in field.label.lower()
        )
        return field.spans if has_number and not is_caption else ()
    street = regex("{any_street}" if field.form is not Form.ASSIGNED else "{numbered_name}")
    match = street.match(field.text, field.start)
    return whole_address(field.text, *match.span()) if match else ()

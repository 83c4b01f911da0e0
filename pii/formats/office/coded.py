"""Values in which a program's codes stand among people's words. The codes have to stay."""

import re
from collections.abc import Sequence
from urllib.parse import quote, unquote

from pii.base.segments import Replacement, Role, Segment, splice
from pii.formats.shared import names
from pii.formats.shared.runs import bare, spread
from pii.formats.shared.walk import Walk

ACTION = "ppaction://"
_NO_FILE = re.compile(r"#|www\.|NULL$|(?!file:)[a-z][\w+.-]+:", re.IGNORECASE)
_HEADER_PIECE = re.compile(r'&(?:"[^"]*"|K[0-9A-Fa-f+-]{6}|\d{1,3}|.)|[^&]+', re.DOTALL)
_LONGEST_HEADER = 255
_LEVEL = re.compile(r"(%\d+%?(?!\d)|%\d)")
# In quotes, or with a backslash before each character.
_FORMAT_TEXT = re.compile(r'"[^"]*"|(?:\\[^"])+')
# All but a jump, a slide's or show's number and a switch is a slide's title or a macro's name.
_ACTION_TEXT = re.compile(r"([?&](?!(?:jump|slideindex|id|return|verb)=)\w+=)([^&]+)")


def page_header(walk: Walk, code: str, where: str) -> str:
    """Text with codes for its place and font: `&L&"Arial"Ines Vogt&RPage &P`."""
    pieces = _HEADER_PIECE.findall(code)
    texts = [_header_text(piece) for piece in pieces]
    changed = _changed(texts, walk.edit(Segment("".join(texts), where)))
    for index, text in changed.items():
        pieces[index] = text.replace("&", "&&")
    return "".join(pieces)[:_LONGEST_HEADER] if changed else code


def list_label(walk: Walk, code: str) -> str:
    """What stands before a list's items, with codes for their numbers: `Vogt exhibit %1.%2`."""
    pieces = _LEVEL.split(code)
    texts = [" " if index % 2 else piece for index, piece in enumerate(pieces)]
    if sum(map(str.isalnum, text := "".join(texts))) < 2:
        return code
    changed = _changed(texts, walk.edit_once(Segment(text, "List label")))
    return "".join(changed.get(index, piece) for index, piece in enumerate(pieces))


def number_format(walk: Walk, code: str) -> str:
    def examined(literal: re.Match[str]) -> str:
        old = literal[0][1:-1] if literal[0].startswith('"') else literal[0][1::2]
        if not re.search(r"[^\W\d_]{3}|\d{5}", old):
            return literal[0]
        new = walk.text_once(Segment(old, "Number format"))
        return literal[0] if new == old else f'"{new}"'

    return _FORMAT_TEXT.sub(examined, code)


def link(walk: Walk, target: str, where: str) -> str:
    """A linked file's path is read as a file's name is: a folder is often named for a client."""
    if target.startswith(ACTION):
        return action(walk, target, where)
    return names.link(walk, target, where, Role.DATA if _NO_FILE.match(target) else Role.NAME)


def action(walk: Walk, code: str, where: str) -> str:
    """What a click on a slide does: `ppaction://hlinkpres?slideindex=2&slidetitle=Ines Vogt`."""

    def examined(parameter: re.Match[str]) -> str:
        text = unquote(parameter[2])
        found = bare(walk.edit_once(Segment(text, where)))
        return parameter[1] + quote(splice(text, found), safe=" !") if found else parameter[0]

    return _ACTION_TEXT.sub(examined, code)


def _header_text(piece: str) -> str:
    if not piece.startswith("&") or piece == "&&":
        return piece.replace("&&", "&")
    return "\t" if piece[1] in "LCRPNDTAFZG" else ""


def _changed(texts: Sequence[str], found: Sequence[Replacement]) -> dict[int, str]:
    """The new text of each piece that has any. A code's text is blank."""
    cuts: dict[int, list[Replacement]] = {}
    for index, replacement in spread(texts, found):
        cuts.setdefault(index, []).append(replacement)
    return {index: splice(texts[index], own) for index, own in cuts.items() if texts[index].strip()}

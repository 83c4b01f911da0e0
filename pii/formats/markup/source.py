"""Markup as text with places in it. Nothing is parsed into a tree, fetched or passed over."""

import html
import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple
from urllib.parse import unquote

from pii.base.segments import Replacement, Role, Segment, splice
from pii.formats.shared import embedded
from pii.formats.shared.runs import bare, merged, spread
from pii.formats.shared.stock import is_schema, is_stock
from pii.formats.shared.walk import Walk

# Whatever matches none of these is text, such as `<ines@example.com>` and broken tags.
_MARKUP = re.compile(
    r"<!--(?P<comment>.*?)(?:-->|\Z)"
    r"|<!\[CDATA\[(?P<cdata>.*?)(?:\]\]>|\Z)"
    r"|<(?P<declaration>[!?](?:[^<>\"']++|\"[^\"]{0,4000}+\"|'[^']{0,4000}+')*+)(?:>|(?=<))"
    r"|<(?P<closing>/?)(?P<name>[^\W\d][\w:.-]*+)"
    r"(?P<attributes>(?:[\s/](?:=\s*+\"[^\"]*+\"|=\s*+'[^']*+'|[^<>])*+)?)>",
    re.DOTALL,
)
_ATTRIBUTE = re.compile(r"""([^\s=/]++)(?:\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|(\S*+)))?""")
ENTITY = re.compile(r"&(?:#[0-9]{1,8};?|#[xX][0-9a-fA-F]{1,7};?|\w[\w.-]{0,40};|nbsp)")
# In running text, any stretch of white space reads as one space.
FLOWING = re.compile(rf"{ENTITY.pattern}|[ \t\r\n]{{2,}}+|[\t\r\n]")
URL_ESCAPE = re.compile(rf"{ENTITY.pattern}|(?:%[0-9a-fA-F]{{2}})++")
SCRIPT_ESCAPE = re.compile(r"\\(?:u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|[/nrt\\])")
LITERAL = re.compile(r'"[^"]*"|\'[^\']*\'')
# No public vocabulary is named after a mailbox, an IP address or a machine inside a company.
_IN_ADDRESS = re.compile(
    r"(?P<private>(?<![\w.+-])[\w.+-]++@[\w.-]++|(?<=//)\d{1,3}(?:\.\d{1,3}){3}"
    r"|(?<=//)[\w.-]+\.(?:local|internal|intranet|corp|lan)(?![\w.-]))|[^\w@]"
)
_CONTROLS = {"n": "\n", "r": "\r", "t": "\t"}


class Piece(NamedTuple):
    """A stretch of the source, and the text that it stands for."""

    start: int
    end: int
    text: str
    is_escape: bool = False  # so it is replaced whole
    is_raw: bool = False  # in a script or CDATA, where entities mean nothing


class Attribute(NamedTuple):
    name: str
    name_start: int
    value: str | None  # as it is written
    start: int
    end: int


class Source:
    def __init__(self, text: str, walk: Walk) -> None:
        self.text, self.walk = text, walk
        self.entities: dict[str, str] = {}  # those that the file declares
        self._changes: list[Replacement] = []

    def markup(self, start: int, end: int) -> re.Match[str] | None:
        return _MARKUP.search(self.text, start, end)

    def attributes(self, tag: re.Match[str]) -> Iterator[Attribute]:
        for match in _ATTRIBUTE.finditer(self.text, *tag.span("attributes")):
            group = match.lastindex or 1
            value = match[group] if group > 1 else None
            yield Attribute(match[1], match.start(), value, *match.span(group))

    def pieces(
        self, start: int, end: int, escape: re.Pattern[str] | None = ENTITY, is_raw: bool = False
    ) -> list[Piece]:
        """A stretch, decoded. Files in it are read by their own formats, and are left out here."""
        pieces: list[Piece] = []
        for uri in embedded.DATA_URI.finditer(self.text, start, end):
            pieces += self._decoded(start, uri.start(), escape, is_raw)
            self.change(*uri.span(), embedded.data_uri(self.walk, uri, "Embedded file"))
            start = uri.end()
            pieces.append(Piece(start, start, " ", is_escape=True))
        return pieces + list(self._decoded(start, end, escape, is_raw))

    def offer(
        self, pieces: Sequence[Piece], segment: Segment, *, once: bool = False, is_uri: bool = False
    ) -> None:
        """Offer `segment`, whose text is that of the pieces, with space trimmed at its ends."""
        found = (self.walk.edit_once if once else self.walk.edit)(segment)
        if not found:
            return
        found = bare(found) if is_uri else found
        texts = [piece.text for piece in pieces]
        joined = "".join(texts)
        shift = len(joined) - len(joined.lstrip())
        shifted = [Replacement(r.start + shift, r.end + shift, r.token) for r in found]
        within: dict[int, list[Replacement]] = {}
        for index, replacement in spread(texts, shifted):
            within.setdefault(index, []).append(replacement)
        for index, replacements in within.items():
            self._change_piece(pieces[index], replacements)

    def offer_address(self, start: int, end: int, where: str) -> None:
        """The URI of a namespace or a DTD names a vocabulary, and has to stay a URI.

        It is offered as words: a client's name is found in it, and the URI as such is no finding.
        """
        if not is_schema(self.text[start:end]):
            text = _IN_ADDRESS.sub(lambda part: part["private"] or " ", self.text[start:end])
            words = [Piece(start, end, text, is_raw=True)]
            segment = Segment(text_of(words), where, role=Role.DATA)
            self.offer(words, segment, once=True, is_uri=True)

    def offer_font(self, start: int, end: int) -> None:
        # Word puts an @ before the name of a font for upright text.
        pieces = self.pieces(start + self.text.startswith("@", start), end)
        if not is_stock(text := text_of(pieces)):
            self.offer(pieces, Segment(text, "Font", role=Role.DATA), once=True)

    def change(self, start: int, end: int, text: str) -> None:
        if self.walk.writing:
            self._changes.append(Replacement(start, end, text))

    def rewrite(self, pieces: Sequence[Piece], text: str) -> None:
        """Put `text` where the first of the pieces that is more than space stands."""
        first = next(piece for piece in pieces if piece.text.strip())
        written = text.replace("]]>", "]]]]><![CDATA[>") if first.is_raw else html.escape(text)
        for piece in pieces:
            self.change(piece.start, piece.end, written if piece is first else "")

    def result(self) -> str:
        return splice(self.text, merged(self._changes))

    def _change_piece(self, piece: Piece, replacements: list[Replacement]) -> None:
        written: Callable[[str], str] = str if piece.is_raw else html.escape
        if piece.is_escape:
            self.change(piece.start, piece.end, written(splice(piece.text, replacements)))
            return
        for own in replacements:
            self.change(piece.start + own.start, piece.start + own.end, written(own.token))

    def _decoded(
        self, start: int, end: int, escape: re.Pattern[str] | None, is_raw: bool
    ) -> Iterator[Piece]:
        for match in escape.finditer(self.text, start, end) if escape else ():
            if match.start() > start:
                yield Piece(start, match.start(), self.text[start : match.start()], False, is_raw)
            text = self._unescaped(match[0])
            yield Piece(*match.span(), text, text != match[0], is_raw)
            start = match.end()
        if end > start:
            yield Piece(start, end, self.text[start:end], False, is_raw)

    def _unescaped(self, escape: str) -> str:
        if escape.isspace():
            return " "
        if escape[0] == "%":
            return unquote(escape)
        if escape[0] == "\\":
            return chr(int(escape[2:], 16)) if escape[2:] else _CONTROLS.get(escape[1], escape[1])
        if declared := self.entities.get(escape[1:-1]):
            return declared
        # Soft hyphens would split the words that they stand in.
        return html.unescape(escape).replace("\xad", "")


def text_of(pieces: Sequence[Piece]) -> str:
    return "".join(piece.text for piece in pieces).strip()

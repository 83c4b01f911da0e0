"""HTML: text as it flows through inline tags, tables by their columns, and all that is unseen."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import lxml.html

from pii.base.decoding import decode
from pii.base.findings import PiiType
from pii.base.segments import Role, Segment
from pii.formats.markup import code, settings, svg, wellformed
from pii.formats.markup.source import (
    ENTITY,
    FLOWING,
    LITERAL,
    SCRIPT_ESCAPE,
    URL_ESCAPE,
    Attribute,
    Piece,
    Source,
    text_of,
)
from pii.formats.shared.stock import is_nobody, is_schema, is_stock
from pii.formats.shared.tables import cell_segments
from pii.formats.shared.walk import Walk, Walked, marked


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_INLINE = _words(
    "a abbr b bdi bdo big cite code data del dfn em font i ins kbd mark nobr q s samp small span"
    " strike strong sub sup time tt u var wbr o:p"
)
_KNOWN = _INLINE | _words(
    "address area article aside audio base blockquote body br button canvas caption center col"
    " colgroup dd details dialog div dl dt embed fieldset figcaption figure footer form frame"
    " frameset h1 h2 h3 h4 h5 h6 head header hr html iframe img input label legend li link main map"
    " menu meta nav noscript object ol optgroup option p param picture pre script section select"
    " source style summary table tbody td template textarea tfoot th thead title tr track ul video"
    " svg g path rect circle line polygon polyline defs use xml"
)
_FLAGS = _words("async checked crossorigin defer disabled hidden nowrap readonly required selected")
_LINKS = _words("href src srcset action formaction poster background cite data xlink:href")
_PROSE = _words("alt title placeholder value content label summary aria-label aria-description")
_FOR_PROGRAMS = _words("class rel media http-equiv lang charset accept sizes")
_AUTHORS = _words("author dc.creator article:author o:author o:lastauthor")
_CONTENT_TYPE = re.compile(r"text/html;? charset=[\w-]+|width=device-width[\w\s,.=-]*")
_PROSE_SCRIPT = re.compile(r"json|template|text/(?:html|plain|xml|csv|markdown|x-)", re.IGNORECASE)
_DOCTYPE = re.compile(r"""(?i)!doctype\s+html\s+(?:public|system)(?:\s*(?:"[^"]*"|'[^']*'))+\s*""")
_SCRIPT_END = {name: re.compile(f"</{name}|\\Z", re.IGNORECASE) for name in ("script", "style")}


@dataclass
class _Table:
    rows: list[dict[int, list[Piece]]] = field(default_factory=list)
    cell: list[Piece] | None = None
    column: int = 0


class _Page:
    """Text is offered as it comes. What no reader sees follows, so that the text reads well."""

    def __init__(self, source: Source, where: str) -> None:
        self._source, self._where = source, where
        self._flow: list[Piece] = []
        self._opened = self._term = ""
        self._tables: list[_Table] = []
        self._table_count = 0
        self._unseen: list[tuple[list[Piece], Segment]] = []
        self._comments: list[tuple[int, int]] = []

    def visit(self, position: int, end: int) -> None:
        source = self._source
        while match := source.markup(position, end):
            escape = ENTITY if self._opened in ("pre", "textarea") else FLOWING
            self._add(source.pieces(position, match.start(), escape))
            position = self._markup(match, end)
        self._add(source.pieces(position, end, FLOWING))
        while self._tables:
            self._close_table()
        self._flush()
        for pieces, segment in self._unseen:
            source.offer(pieces, segment, once=True)
        for span in self._comments:
            # Word and Outlook keep whole stretches of markup in comments.
            _Page(source, "Comment").visit(*span)

    def _markup(self, match: re.Match[str], end: int) -> int:
        source = self._source
        if match["comment"] is not None and self._where != "Comment":
            self._comments.append(match.span("comment"))
        elif match["name"] is None:
            self._other(match)
        else:
            name = match["name"].lower()
            self._attributes(match, name)
            self._structure(match, name)
            if name in _SCRIPT_END and not match["closing"]:
                closing = _SCRIPT_END[name].search(source.text, match.end(), end)
                stop = closing.start() if closing else end
                pieces = source.pieces(match.end(), stop, SCRIPT_ESCAPE, is_raw=True)
                if _PROSE_SCRIPT.search(match["attributes"]):
                    self._hide(pieces, name.capitalize(), role=Role.TEXT)
                else:
                    self._code(pieces, name.capitalize(), is_style=name == "style")
                return stop
        return match.end()

    def _other(self, match: re.Match[str]) -> None:
        group = match.lastgroup or 0
        if group == "cdata":
            self._add(self._source.pieces(*match.span(group), None, is_raw=True))
        elif _DOCTYPE.fullmatch(match[group]):
            for literal in LITERAL.finditer(self._source.text, *match.span(group)):
                self._source.offer_address(literal.start() + 1, literal.end() - 1, "Declaration")
        elif not _is_boilerplate(match[group]):
            self._hide(self._source.pieces(*match.span(group)), "Declaration")

    def _structure(self, tag: re.Match[str], name: str) -> None:
        if name in _INLINE:
            # A footnote mark, or a link right after a link, is no part of the word before it.
            follows_link = name == "a" and self._source.text.endswith("</a>", 0, tag.start())
            if not tag["closing"] and (name == "sup" or follows_link):
                self._add([Piece(tag.end(), tag.end(), " ", is_escape=True)])
            return
        table = self._tables[-1] if self._tables else None
        if name == "br":
            self._add([Piece(tag.end(), tag.end(), "\n", is_escape=True)])
        elif name == "table" and not tag["closing"]:
            self._flush()
            self._tables.append(_Table())
        elif table and name == "table":
            self._close_table()
        elif table and name in ("tr", "td", "th"):
            self._flush()
            _next_cell(table, tag, name)
        elif table and table.cell is not None:
            table.cell.append(Piece(tag.end(), tag.end(), "\n", is_escape=True))
        else:
            self._flush()
            self._opened = "" if tag["closing"] else name

    def _add(self, pieces: list[Piece]) -> None:
        cell = self._tables[-1].cell if self._tables else None
        (self._flow if cell is None else cell).extend(pieces)

    def _flush(self) -> None:
        pieces, self._flow = self._flow, []
        text = text_of(pieces)
        if self._opened in _AUTHORS and not is_nobody(text):
            self._source.offer(pieces, marked(text, PiiType.PERSON, self._where))
        else:
            hint = self._term if self._opened == "dd" else ""
            self._source.offer(pieces, Segment(text, self._where, hint))
        if self._opened == "dt":
            self._term = text.rstrip(":")

    def _close_table(self) -> None:
        self._flush()
        self._table_count += 1
        rows = (
            {column: (text, cell) for column, cell in row.items() if (text := text_of(cell))}
            for row in self._tables.pop().rows
        )
        for segment, pieces in cell_segments(rows, f"Table {self._table_count}"):
            self._source.offer(pieces, segment)

    def _attributes(self, tag: re.Match[str], name: str) -> None:
        source = self._source
        attributes = svg.blank_shape(source, name, source.attributes(tag))
        # `<Ines Vogt>` is text that was never escaped.
        words = [a for a in attributes if a.value is None and a.name.lower() not in _FLAGS]
        if words:
            start = words[0].start if name in _KNOWN else tag.start("name")
            self._hide(source.pieces(start, words[-1].end, None), "Tag", role=Role.TEXT)
        elif name not in _KNOWN and name.isalnum():
            self._hide(source.pieces(*tag.span("name"), None), "Tag")
        values = {a.name.lower(): a.value for a in attributes}
        label = values.get("name") or values.get("property") or values.get("itemprop") or ""
        for attribute in attributes:
            if attribute.value and not _is_layout(attribute.name.lower(), attribute.value):
                self._attribute(attribute, label)

    def _attribute(self, attribute: Attribute, label: str) -> None:
        name, span = attribute.name.lower(), (attribute.start, attribute.end)
        if svg.blank_link(self._source, attribute):
            return
        if settings.NAMESPACE.fullmatch(attribute.name):
            self._source.offer_address(*span, "Namespace")
        elif settings.names_font("", name):
            self._source.offer_font(*span)
        elif name in _LINKS and not (attribute.value or "").lower().startswith("javascript:"):
            self._hide(self._source.pieces(*span, URL_ESCAPE), "Link")
        else:
            self._value(name, span, label)

    def _value(self, name: str, span: tuple[int, int], label: str) -> None:
        pieces, where = (
            self._source.pieces(*span, URL_ESCAPE if name in _LINKS else ENTITY),
            f"Attribute {name}",
        )
        text = text_of(pieces)
        if name == "content" and label.lower() in _AUTHORS and not is_nobody(text):
            self._unseen.append((pieces, marked(text, PiiType.PERSON, where)))
        elif _CONTENT_TYPE.fullmatch(text) or (name == "style" and settings.is_plain_style(text)):
            return
        elif name in _PROSE:
            self._hide(pieces, where, label if name in ("value", "content") else "", Role.TEXT)
        elif name.startswith("data-"):
            self._hide(pieces, where, name.removeprefix("data-"), Role.TEXT)
        elif name == "style" or name in _LINKS or (name.startswith("on") and "(" in text):
            self._code(pieces, where, is_style=name == "style")
        elif not is_stock(text):
            is_prose = name not in _FOR_PROGRAMS and code.reads_as_words(text)
            self._hide(pieces, where, role=Role.TEXT if is_prose else Role.DATA)

    def _code(self, pieces: list[Piece], where: str, is_style: bool) -> None:
        self._unseen += code.texts_in(self._source.text, pieces, where, is_style)

    def _hide(
        self, pieces: list[Piece], where: str, hint: str = "", role: Role = Role.DATA
    ) -> None:
        self._unseen.append((pieces, Segment(text_of(pieces), where, hint, role)))


def _next_cell(table: _Table, tag: re.Match[str], name: str) -> None:
    table.cell = None
    if tag["closing"]:
        return
    if name == "tr" or not table.rows:
        table.rows.append({})
        table.column = 0
    if name != "tr":
        table.cell = table.rows[-1][table.column] = []
        span = re.search(r"colspan\W{1,4}([1-9]\d{0,2})", tag["attributes"], re.IGNORECASE)
        table.column += int(span[1]) if span else 1


def _is_layout(name: str, value: str) -> bool:
    is_standard = name not in _LINKS and name not in _PROSE and is_schema(value)
    return is_standard or settings.is_setting(name, value)


def _is_boilerplate(declaration: str) -> bool:
    usual = r"!doctype\s+html\s*|!\[(?:endif|if [!\w]+)\]-*"
    usual += r"|\?xml(?:\s+\w+=['\"][\w.-]{1,12}['\"])+\s*\??"
    return bool(re.fullmatch(usual, declaration, re.IGNORECASE))


def visit(text: str, walk: Walk, where: str = "") -> str:
    source = Source(text, walk)
    _Page(source, where).visit(0, len(text))
    return source.result()


def parsed_texts(text: str) -> Iterator[str]:
    """The text and attribute values as a real parser sees them, to read a copy back with."""
    parser = lxml.html.HTMLParser(encoding="utf-8", huge_tree=True)
    root = lxml.html.document_fromstring(b"<p></p>" + text.encode(errors="replace"), parser)
    for element in root.iter():
        values = (str(v) for name, v in element.items() if not _is_layout(str(name), str(v)))
        names = (str(name) for name in element.attrib if "-" in str(name))
        for value in (element.text, element.tail, *values, *names):
            if value and "base64," not in value and not is_stock(value) and "<" not in value:
                yield html.unescape(value)


def _traverse(data: bytes, walk: Walk) -> bytes:
    text, encoding = decode(data)
    copy = visit(text, walk).encode(encoding, errors="xmlcharrefreplace")
    # XHTML, as in a book, is read by XML parsers.
    return wellformed.checked(copy, data) if walk.writing and "xmlns" in text else copy


FORMAT = Walked(
    "markup.html", _traverse, second_reading=lambda copy: parsed_texts(decode(copy)[0])
).declared()

"""XML: each value under its element's name, and mixed content as the text that it reads as."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from lxml import etree

from pii.base.decoding import decode
from pii.base.segments import Role, Segment
from pii.formats.markup import code, html, settings, svg, wellformed
from pii.formats.markup.source import ENTITY, LITERAL, URL_ESCAPE, Attribute, Piece, Source, text_of
from pii.formats.shared import embedded
from pii.formats.shared.names import Names
from pii.formats.shared.sniffing import HEAD_BYTES
from pii.formats.shared.stock import is_schema, is_stock
from pii.formats.shared.walk import Walk, Walked

MAX_DEPTH = 200
_INLINE = frozenset({"b", "i", "u", "em", "strong", "span", "tspan", "font", "emphasis"})
_INLINE |= {"bold", "italic", "hi", "sub", "sup"}
_RUNS = frozenset({"w:r", "w:t", "w:rPr", "w:pPr", "w:proofErr"})  # of Word's single-file XML
_PROPERTIES = ("w:rPr", "w:pPr")
_OFFICE = re.compile(r"xmlns[^<>\s]*(?:/office/|:office:|:opendocument:|openxmlformats)")
# Text that an editor wrapped and indented reads as one line.
_INDENTED = re.compile(rf"{ENTITY.pattern}|\r?\n[ \t]++")
# Feeds and exports of tickets hold whole pages, escaped or as CDATA.
_HTML = re.compile(r"</(?:p|b|i|a|div|span|td|li|em|strong)>|<br\s?/?>", re.IGNORECASE)
_DECLARED_NAME = re.compile(r"<!(?:DOCTYPE|ELEMENT|ATTLIST)\s+([\w:.-]+)")
_ENTITY = re.compile(r"!ENTITY\s+([\w.-]+)\s+[\"']([^\"'&]{0,200})[\"']")


@dataclass(slots=True)
class _Element:
    name: str
    label: str = ""  # what `<field name="dob">` calls its value
    content: list["_Element | Piece"] = field(default_factory=list)
    attributes: list[Attribute] = field(default_factory=list)


class _Reader:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._open = [_Element("")]
        self._asides: list[tuple[list[Piece], str]] = []
        self._addresses: list[tuple[int, int]] = []
        self._has_svg = False
        self._is_office = bool(_OFFICE.search(source.text, 0, HEAD_BYTES))
        self._name_places: dict[str, list[int]] = {}

    def visit(self) -> None:
        source, position, end = self._source, 0, len(self._source.text)
        while match := source.markup(position, end):
            self._open[-1].content += source.pieces(position, match.start(), _INDENTED)
            self._markup(match)
            position = match.end()
        self._open[-1].content += source.pieces(position, end)
        self._element(self._open[0], "")
        for pieces, where in self._asides:
            source.offer(pieces, Segment(text_of(pieces), where), once=True)
        for span in self._addresses:
            source.offer_address(*span, "Namespace")
        names = Names(source.walk)
        for name, starts in self._name_places.items():
            if (new := names.identifier(name, "Name of an element or attribute")) != name:
                for start in starts:
                    source.change(start, start + len(name), new)

    def _markup(self, match: re.Match[str]) -> None:
        source = self._source
        if match["comment"] is not None:
            pieces = source.pieces(*match.span("comment"), is_raw=True)
            self._asides.append((pieces, "Comment"))
        elif match["cdata"] is not None:
            self._open[-1].content += source.pieces(*match.span("cdata"), None, is_raw=True)
        elif match["declaration"] is not None:
            self._declaration(match)
        else:
            self._tag(match)

    def _declaration(self, match: re.Match[str]) -> None:
        source, text = self._source, match["declaration"]
        if entity := _ENTITY.match(text):
            source.entities[entity[1]] = entity[2]
        if text.startswith("?"):
            if not re.match(r"\?xml\s", text):
                pieces = source.pieces(match.start() + 2, match.end("declaration") - 1, None, True)
                self._asides.append((pieces, "Instruction"))
            return
        if declared := _DECLARED_NAME.match(source.text, match.start()):
            self._note_name(declared[1], declared.start(1))
        for literal in LITERAL.finditer(source.text, *match.span("declaration")):
            if text.startswith("!DOCTYPE"):
                self._addresses.append((literal.start() + 1, literal.end() - 1))
            elif not is_schema(literal[0][1:-1]):
                pieces = source.pieces(literal.start() + 1, literal.end() - 1)
                self._asides.append((pieces, "Declaration"))

    def _tag(self, tag: re.Match[str]) -> None:
        name = tag["name"]
        self._note_name(name, tag.start("name"))
        attributes = list(self._source.attributes(tag))
        if any(attribute.value is None for attribute in attributes):
            # Not a tag of any XML: `<Ines Vogt>` is text that was never escaped.
            self._open[-1].content += self._source.pieces(*tag.span())
            return
        for attribute in attributes:
            self._note_name(attribute.name, attribute.name_start)
        self._has_svg |= name.rpartition(":")[2] == "svg"
        if self._has_svg:
            attributes = svg.blank_shape(self._source, name, attributes)
        element = _Element(name, _label(attributes), attributes=attributes)
        if not tag["closing"] or attributes:
            self._open[-1].content.append(element)
        if tag["closing"]:
            depths = [depth for depth, other in enumerate(self._open) if other.name == name]
            del self._open[depths[-1] if depths else len(self._open) :]
        elif not tag["attributes"].endswith("/") and len(self._open) < MAX_DEPTH:
            self._open.append(element)

    def _note_name(self, name: str, start: int) -> None:
        for part in name.split(":"):
            if part not in ("xml", "xmlns"):
                self._name_places.setdefault(part, []).append(start)
            start += len(part) + 1

    def _element(self, element: _Element, outer: str) -> None:
        name = element.name.rpartition(":")[2]
        where = f"Element {outer}" if outer else ""
        children = [item for item in element.content if isinstance(item, _Element)]
        has_text = any(isinstance(item, Piece) and item.text.strip() for item in element.content)
        self._attributes(element)
        if not children and self._has_svg and name in ("script", "style"):
            is_style, pieces = name == "style", list(_flow(element))
            for own, segment in code.texts_in(self._source.text, pieces, name.title(), is_style):
                self._source.offer(own, segment)
        elif not children:
            self._value(list(_flow(element)), where, element.label or name)
        elif element.name and (has_text or all(map(_is_inline, children))):
            pieces = list(_flow(element))
            self._source.offer(pieces, Segment(text_of(pieces), where, name))
            self._inline_attributes(children)
        else:
            own = [item for item in element.content if isinstance(item, Piece)]
            self._source.offer(own, Segment(text_of(own), where))
            for child in children:
                self._element(child, name)

    def _inline_attributes(self, elements: list[_Element]) -> None:
        for element in elements:
            self._attributes(element)
            self._inline_attributes([c for c in element.content if isinstance(c, _Element)])

    def _value(self, pieces: list[Piece], where: str, hint: str) -> None:
        source, text = self._source, text_of(pieces)
        copy = embedded.base64_file(source.walk, text, "Embedded file")
        # A piece without a place stands for a nested file, which has been dealt with.
        if copy is None and _HTML.search(text) and all(p.end > p.start for p in pieces):
            copy = html.visit(text, source.walk, where)
        if copy is None:
            source.offer(pieces, Segment(text, where, hint, Role.CELL))
        elif copy != text:
            source.rewrite(pieces, copy)

    def _attributes(self, element: _Element) -> None:
        source, where = self._source, f"Element {element.name}"
        for attribute in element.attributes:
            name, _, value, start, end = attribute
            local = name.rpartition(":")[2]
            if not value or self._is_setting(name, value) or svg.blank_link(source, attribute):
                continue
            if settings.NAMESPACE.fullmatch(name):
                self._addresses.append((start, end))
            elif settings.names_font(element.name, name):
                source.offer_font(start, end)
            elif local in ("href", "src"):
                self._value(source.pieces(start, end, URL_ESCAPE), where, local)
            elif value == element.label:
                self._asides.append((source.pieces(start, end), where))
            else:
                hint = (element.label or element.name) if local.lower() == "value" else local
                self._value(source.pieces(start, end), where, hint)

    def _is_setting(self, name: str, value: str) -> bool:
        """In data, `size` or `type` may be anything. A picture or an office file says more."""
        is_look = settings.is_setting(name, value)
        is_look = is_look or (name == "style" and settings.is_plain_style(value))
        if is_look and (self._has_svg or self._is_office):
            return True
        return is_schema(value) or (self._is_office and ":" in name and is_stock(value))


def _label(attributes: list[Attribute]) -> str:
    """`dob` in `<field name="dob">` or `<add key="dob" value="...">`, but not in a record."""
    values = {attribute.name.lower(): attribute.value or "" for attribute in attributes}
    label = values.get("key") or values.get("name") or ""
    is_pair = "value" in values or len(values) == 1
    return label if is_pair and re.fullmatch(r"[\w.:-]+", label) else ""


def _is_inline(element: _Element) -> bool:
    if element.name in _RUNS:
        return True
    # In data, `<i>` may as well be an item, with fields of its own.
    children = (item for item in element.content if isinstance(item, _Element))
    return element.name.rpartition(":")[2] in _INLINE and all(map(_is_inline, children))


def _flow(element: _Element) -> Iterator[Piece]:
    last = None
    for item in element.content:
        if isinstance(item, Piece):
            yield item
            last = None
            continue
        pieces = list(_flow(item))
        # `<first>Ines</first><last>Vogt</last>` and `Ines<br/>Vogt` are two words.
        if not _is_inline(item) and (last or not pieces) and element.name not in _PROPERTIES:
            yield Piece(0, 0, " ", is_escape=True)
        yield from pieces
        last = item


def _traverse(data: bytes, walk: Walk) -> bytes:
    text, encoding = decode(data)
    source = Source(text, walk)
    _Reader(source).visit()
    copy = source.result().encode(encoding, errors="xmlcharrefreplace")
    return wellformed.checked(copy, data) if walk.writing else copy


def _parsed_texts(copy: bytes) -> Iterator[str]:
    """The text and attribute values as a real parser sees them."""
    parser = etree.XMLParser(recover=True, resolve_entities=False, no_network=True, huge_tree=True)
    try:
        root = etree.fromstring(copy, parser)
    except etree.XMLSyntaxError:
        return  # It was no XML to begin with, and the traversal has seen all of it as text.
    for element in root.iter() if root is not None else ():
        values = [str(v) for key, v in element.items() if not settings.is_setting(str(key), str(v))]
        for value in (element.text, element.tail, *values):
            if value and not is_schema(value) and not is_stock(value) and len(value) < 2000:
                yield value.strip()


FORMAT = Walked("markup.xml", _traverse, second_reading=_parsed_texts).declared()

"""Formulas of Excel and OpenDocument: names follow their renaming, and text is examined."""

import re
from collections.abc import Mapping

from pii.base.segments import Role, Segment
from pii.formats.office.package import Package
from pii.formats.office.references import STRING

_STRING = r'"(?:[^"]++|"")*+"'
# Strings that a formula joins are read as one, since each alone may be only half of a value.
_COMMON = rf"""
      (?P<string>{_STRING}(?:\s*+&\s*+{_STRING})*+
        | (?:_xlfn\.|COM\.MICROSOFT\.)?CONCAT(?:ENATE)?\((?:\s*+{_STRING}\s*+[,;]?)++\))
    | (?P<reference>\$?\b[A-Za-z]{{1,3}}\$?\d{{1,7}}\b(?![\w.!(])|\#[A-Z/0]++[!?A]?)
    | (?P<function>[^\W\d][\w.]*+)(?=\()
"""
_NAMES = r"""
    | (?P<number>(?<![\d.])\d{6,}+(?![\d.:]))
    | (?P<columns>\b[A-Z]{1,3}:\$?[A-Z]{1,3}\b|\b\d[\d.]*+(?:E[+-]?\d+)?|^\w+:(?==))
    | (?P<name>[^\W\d][\w.]*+)
"""
_EXCEL = re.compile(
    r"""
      '(?P<book>\[\d+\])?(?P<quoted>(?:[^']++|'')*+)'(?=!)
    | (?<![\w#])(?P<sheet>[\w.]++(?::[\w.]++)?)(?=!)
    | \[(?P<column>(?![#\d]+\]|\#)(?:'.|[^\[\]'])++)\]
    | (?P<special>\[[#\d][^\]]*+\])
    | """
    + _COMMON
    + _NAMES,
    re.VERBOSE,
)
_OPEN = re.compile(
    r"""
      '(?P<quoted>(?:[^']++|'')*+)'
    | (?<![\w.])(?P<sheet>\w++)(?=\.\$?(?:[A-Z]{1,3}\$?\d*|\d+)(?:[\]:\s]|$))
    | (?P<other>\.\$?[A-Z]{1,3}\b|[a-z]++(?:-[a-z]++)++)
    | """
    + _COMMON
    + _NAMES,
    re.VERBOSE,
)
_COLUMN_MARK = re.compile(r"([\[\]#'@])")


class Formulas:
    def __init__(self, package: Package, *, is_open: bool = False) -> None:
        self._package = package
        self._pattern = _OPEN if is_open else _EXCEL
        self._columns: dict[str, str] = {}
        self._hid_value = False

    def rename_columns(self, columns: Mapping[str, str]) -> None:
        for old, new in columns.items():
            if new != old or old.casefold() not in self._columns:
                self._columns[old.casefold()] = new

    def rewritten(self, formula: str, where: str) -> tuple[str, bool]:
        """The new formula, and whether a value that was written in it has been hidden."""
        self._hid_value = False
        new = self._pattern.sub(lambda match: self._token(match, where), formula)
        return new, self._hid_value

    def _token(self, match: re.Match[str], where: str) -> str:
        kind = match.lastgroup
        if kind in ("string", "number"):
            return self._literal(match, where)
        if kind in ("quoted", "sheet"):
            return self._sheets(match)
        if kind == "column":
            old = re.sub("'(.)", r"\1", match["column"].removeprefix("@"))
            new = self._columns.get(old.casefold())
            new = new or self._package.walk.text_once(Segment(old, where))
            escaped = _COLUMN_MARK.sub(r"'\1", new)
            return match[0] if new.casefold() == old.casefold() else f"[{escaped}]"
        if kind == "name":
            return self._package.names.identifier(match[0], "Defined name", Role.NAME)
        return match[0]

    def _literal(self, match: re.Match[str], where: str) -> str:
        pieces = (piece.replace('""', '"') for piece in STRING.findall(match[0]))
        text = match["number"] or "".join(pieces)
        role = Role.DATA if match["number"] else Role.TEXT
        segment = Segment(text, f"{where}, formula", role=role)
        new = self._package.walk.text_once(self._package.origins.for_copy(segment))
        if new == text:
            return match[0]
        self._hid_value = True
        return '"' + new[:255].replace('"', '""') + '"'

    def _sheets(self, match: re.Match[str]) -> str:
        old = match["sheet"] or match["quoted"].replace("''", "'")
        # `First:Last!A1` spans sheets, but `C:\...` and `file:...` are paths.
        names = [old] if re.search(r"[\\/]", old) else old.split(":")
        new = ":".join(map(self._package.names.sheet_reference, names))
        if new == old or match["sheet"]:  # A name that needed no quotes needs none with a token.
            return match[0] if new == old else new
        book = match.groupdict().get("book") or ""
        return "'" + book + new.replace("'", "''") + "'"

"""Attributes that only say how a page looks or which standard it follows."""

import re

from pii.formats.shared.stock import is_stock

NAMESPACE = re.compile(
    r"xmlns(?::.*)?|\w+:(?:noNamespaceS|s)chemaLocation|(?:targetN|n)amespace|epub:prefix"
)
_NUMBER = r"-?(?:\d{1,5}(?:\.\d*)?|\.\d+)(?:e-?\d+)?"
_MEASURE = rf"{_NUMBER}(?:%|px|pt|em|in|cm|mm)?|#[0-9a-f]{{3}}(?:[0-9a-f]{{3}})?"
_KEYWORD = (
    "left|right|center|justify|top|middle|bottom|baseline|auto|none|ltr|rtl|all|screen|print|utf-8"
    "|black|white|gr[ae]y|red|green|blue|purple|currentcolor|stylesheet|text/css|text/javascript"
    "|content-type|_blank|presentation|get|post|text|hidden|submit|button|checkbox|radio"
)
_LAYOUT = (
    "align valign width height colspan rowspan border cellpadding cellspacing bgcolor color size"
    " type rel target charset http-equiv dir role media method link vlink alink fill stroke x y"
    " tabindex"
)
_SHAPES = {
    **dict.fromkeys(_LAYOUT.split(), f"{_MEASURE}|{_KEYWORD}"),
    **dict.fromkeys(("lang", "xml:lang"), r"[a-z]{2}(?:-[a-z]{2})?"),
    "viewbox": rf"{_NUMBER}(?:[ ,]+{_NUMBER}){{3}}",
    "coords": rf"{_NUMBER}(?:, ?{_NUMBER}){{2,}}",
    "transform": rf"(?:(?:matrix|translate|scale|rotate|skew[xy])\((?:{_NUMBER}[ ,]*)++\)[ ,]*)++",
    "integrity": r"sha(?:256|384|512)-[\w+/]{43,86}={0,2}",
}
_PLAIN_STYLE = re.compile(r"(?:\s*[\w-]+\s*:(?:[\w\s#%.,!'\"-]|rgba?\([\d\s.,]*\))*+;?)*+")
_NAMES_IN_STYLE = re.compile(r"(?<![#\w])[A-Z][\w ]*|(?<=['\"])\w[^'\"]*(?=['\"])|\d[\d -]{6,}")
_FONT = re.compile(r"font|(?:\b|type)face\b|panose|altName|\bw:sig\b", re.IGNORECASE)


def is_setting(name: str, value: str) -> bool:
    """A name alone does not say so: any attribute can hold anything."""
    shape = _SHAPES.get(name.lower())
    return bool(shape and re.fullmatch(shape, value.strip(), re.IGNORECASE | re.ASCII))


def is_plain_style(style: str) -> bool:
    """Sizes, colours and the usual fonts, and nothing that could be a name or a long number."""
    names = _NAMES_IN_STYLE.findall(style)
    return bool(_PLAIN_STYLE.fullmatch(style)) and all(map(is_stock, names))


def names_font(element: str, attribute: str) -> bool:
    """Fonts are named after people, so a model would take them for some."""
    return bool(_FONT.search(attribute) or (":" in element and _FONT.search(element)))

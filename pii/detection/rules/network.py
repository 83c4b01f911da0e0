"""E-mail addresses, URLs and IP addresses."""

import re
from collections.abc import Sequence
from ipaddress import IPv6Address

from pii.detection.rules.catalog import Offsets, regex, words
from pii.detection.rules.hosts import is_suffix, without_extension

_LOCAL_AUTHORITY = re.compile(
    r"(?i:(?:[\w-]+\.)*localhost|127(?:\.\d+){3}|0\.0\.0\.0|\[::1?\])(?::[^/]*)?(?:[?#].*)?"
)
_HOST_NAME = re.compile(r"\[[0-9A-Fa-f:.%\w]+\]|\w")
_VERSION_BEFORE = re.compile(
    r"""(?:(?i:version|\bver|\bv|release|\bbuild|firmware|\brev|\bsection|\bclause|chapter|paragraph
        |\boid|\bstep)s?\b[_"'\ :=.(-]{0,5}|§\ ?|\.so\.|[=~<>]=\ ?|\b[A-Z][a-z][A-Za-z]+/)\Z""",
    re.VERBOSE,
)
_VERSION_AFTER = re.compile(
    r"(?<=\b\d\.\d\.\d\.\d)-\d\b(?!\.\d)|[-+~.]\d*(?:ubuntu|deb|dfsg|el\d|rc|beta|alpha|jar|tar|zip|whl|dist)"
)
_OUTLINE_NUMBER = re.compile(r"[1-9](?:\.(?:1\d|[1-9])){3}")
_CLOSERS = {")": "(", "]": "[", "}": "{"}


def email(text: str, start: int, end: int) -> Sequence[Offsets]:
    if text[text.rindex(".", start, end) + 1 : end].lower() in words("host_ending"):
        return ((start, end),)
    at = text.rindex("@", start, end)
    domain = text[at + 1 : end].lower()
    # A missing space after the full stop, or a file that is named after the address.
    owner, _, last = domain.rpartition(".")
    if not is_suffix(last) and "." in owner and is_suffix(owner.rpartition(".")[2]):
        return ((start, end - len(last) - 1),)
    domain = without_extension(domain)
    last = domain.rpartition(".")[2]
    if last in words("file_extension") and (not is_suffix(last) or regex(r"\dx\.").match(domain)):
        return ()
    if not is_suffix(last) and (
        owner in words("code_object") or len(owner) < 3 or last in words("unit_ending")
    ):
        return ()
    return (
        ()
        if text.startswith("(", end) and not is_suffix(last)
        else ((start, at + 1 + len(domain)),)
    )


def url(text: str, start: int, end: int) -> Sequence[Offsets]:
    value = text[start:end].rstrip(".,;:!?*'")
    if value[-1] in _CLOSERS or "](" in value:
        value = _balanced(value).rstrip(".,;:!?*'")
    authority = value.replace("\\", "").partition("://")[2].partition("/")[0].rpartition("@")[2]
    if "://" in value and (
        not _HOST_NAME.match(authority) or _LOCAL_AUTHORITY.fullmatch(authority)
    ):
        return ()
    name = authority.partition(":")[0] or ".".join(value.partition("/")[0].split(".")[-2:])
    if name.lower() in words("no_host"):
        return ()
    return ((start, start + len(value)),)


def _balanced(value: str) -> str:
    """Up to the first bracket that closes something outside the URL."""
    depth = 0
    for bracket in regex(r"[()\[\]{}]").finditer(value):
        depth += -1 if bracket[0] in _CLOSERS else 1
        if depth < 0:
            return value[: bracket.start()]
    return value


def ipv4(text: str, start: int, end: int) -> Sequence[Offsets]:
    # Versions are made of small numbers. Sparing the others this search keeps logs quick.
    if text[start + 1] == "." or end - start < 10 or text[start - 1] == "/":
        before = text[max(start - 16, 0) : start]
        if _VERSION_BEFORE.search(before) or _VERSION_AFTER.match(text, end):
            return ()
        if _OUTLINE_NUMBER.fullmatch(text, start, end) and _is_section(text, start, end):
            return ()
    return ((start, end),)


def _is_section(text: str, start: int, end: int) -> bool:
    before = text[max(start - 16, 0) : start]
    if regex(r"(?i)\b{outline_word}s?\.? \Z").search(before):
        return True
    is_resolver = len(set(text[start:end].split("."))) <= 2 and text[start] in "1489"
    is_heading = regex(r"(?:\A|\n)(?:#{1,6} |\*\*| {0,8})\Z").search(before) and regex(
        r"\.?[ \t]{1,4}{upper}[a-zß-ÿа-я]+\b(?![.\d-])"
    ).match(text, end)
    return bool(is_heading) and not is_resolver


def ipv6(text: str, start: int, end: int) -> Sequence[Offsets]:
    value = text[start:end]
    if value.count(":") == 8 and "::" not in value:  # with a port
        value = value.rpartition(":")[0]
    try:
        address = IPv6Address(value)
    except ValueError:
        return ()
    mapped = address.ipv4_mapped
    if int(address) <= 1 or (mapped and mapped.is_loopback):
        return ()
    # Slices such as `a[1::2]`, and names such as `Face::add`, are valid addresses too.
    groups = [group for group in value.split(":") if group]
    if (
        len(groups) < 4
        and not mapped
        and not regex(r"[23][0-9a-fA-F]{3}:|(?i:f[cde][0-9a-f]{2}):|64:ff9b").match(value)
    ):
        return ()
    return ((start, start + len(value)),)

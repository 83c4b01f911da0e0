"""Rules of engagement (`roe.json`): who an engagement was for, as terms to declare."""

import ipaddress
import json
import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

from publicsuffixlist import PublicSuffixList

from pii.base.decoding import decode
from pii.base.errors import InputError, ItemError
from pii.base.findings import Detector, PiiType
from pii.base.policy import Pattern, Policy
from pii.detection.recurrence import texts_that_recur
from pii.detection.words import is_ordinary, is_technical

FILE = "roe.json"
_PLACES = (FILE, f"plan/{FILE}", f"*/plan/{FILE}", f"*/*/plan/{FILE}", f"*/{FILE}")
_NAMES = ("client", "engagement_name", "engagement_slug")
_SCOPES = ("in_scope", "out_of_scope")
_NO_NAMES = frozenset(
    {"workspace", "workspaces", "work", "default", "test", "tmp", "localhost", "n/a", "none", "tbd"}
    | {"unknown", "client", "operator", "user"}
)
_AFTER_A_NAME = re.compile(r"\s*(?:[,;(<]| [-–—] )")
_HOST = re.compile(r"[\w-]+(?:\.[\w-]+)*")
_SLUG = re.compile(r"[A-Za-z]{3,}(?:[-_][A-Za-z]{3,})+")
_WORD = re.compile(r"[^\W_]+")
# A shorter word stands inside others by chance.
_SHORTEST_INSIDE_WORDS = 6
_suffixes = cache(PublicSuffixList)

Term = tuple[PiiType, str]


@dataclass(frozen=True)
class Engagements:
    declared: Policy
    warnings: list[str]


def load_engagements(paths: Iterable[Path]) -> Engagements:
    """Each path is a file, a workspace, or a folder of workspaces."""
    terms: dict[str, PiiType] = {}
    slugs: set[str] = set()
    warnings = []
    for file in dict.fromkeys(file for path in paths for file in _files(path)):
        roe = _read(file)
        if not any(_strings(roe.get("client"))):
            warnings.append(
                f"{file} names no `client`, so the client's name is not declared. "
                "Add it there, or under [declare] in the policy."
            )
        found = list(_terms(roe))
        if (plan := file.resolve().parent).name == "plan":
            workspace = plan.parent.name
            if _SLUG.fullmatch(workspace) and _is_common(workspace):
                slugs.add(workspace)
            else:
                found.append((PiiType.ORG, workspace))
        for type, term in found:
            if len(term) >= 2 and term.lower() not in _NO_NAMES:
                terms.setdefault(term, type)
    declare = {
        type: tuple(sorted(term for term in terms if terms[term] is type))
        for type in sorted(set(terms.values()))
    }
    patterns = (*_inside_words(terms), *map(_as_slug, sorted(slugs)))
    return Engagements(Policy(declare=declare, patterns=patterns), warnings)


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path.absolute()]
    if found := sorted(file.absolute() for place in _PLACES for file in path.glob(place)):
        return found
    raise InputError(f"There is no {FILE} in {path}, nor a workspace with plan/{FILE}.")


def _read(file: Path) -> dict[str, object]:
    try:
        roe = json.loads(decode(file.read_bytes())[0])
    except OSError as error:
        raise InputError(f"{file} cannot be read: {error.strerror}.") from None
    except json.JSONDecodeError as error:
        raise InputError(f"{file} is not valid JSON, at line {error.lineno}.") from None
    except (ItemError, RecursionError):
        raise InputError(f"{file} is not JSON text.") from None
    if not isinstance(roe, dict):
        raise InputError(f"{file} is not a JSON object with `client` and `engagement_name`.")
    return _lower_keys(roe)


def _terms(roe: dict[str, object]) -> Iterator[Term]:
    for client in _strings(roe.get("client")):
        yield from _with_parts(PiiType.ORG, client)
    yield from ((PiiType.ORG, name) for key in _NAMES for name in _strings(roe.get(key)))
    for key in ("authorized_by", "escalation_contacts"):
        for contact in _listed(roe.get(key)):
            yield from _contact(contact)
    for holder in (roe, _lower_keys(roe.get("machine_enforcement"))):
        for target in (target for key in _SCOPES for target in _listed(holder.get(key))):
            for text in _strings(_lower_keys(target).get("target", target)):
                yield from _host(text)


def _contact(contact: object) -> Iterator[Term]:
    members = _lower_keys(contact) or {"name": contact}
    for name in _strings(members.pop("name", None)):
        # "Ines Vogt, CISO"
        yield from _with_parts(PiiType.PERSON, _AFTER_A_NAME.split(name)[0])
    for key, value in members.items():
        for text in _strings(value):
            if "@" in text and " " not in text:
                yield PiiType.EMAIL if "." in text else PiiType.USERNAME, text
            elif re.fullmatch(r"\+?[\d ().-]{7,}", text):
                yield PiiType.PHONE, text
            elif key == "channel":  # "Slack #norvane-soc", but not "email"
                yield from ((PiiType.OTHER, name) for name in re.findall(r"[#@][\w.-]{3,}", text))


def _host(target: str) -> Iterator[Term]:
    try:
        host = urlsplit(target if "://" in target else f"//{target}").hostname or ""
    except ValueError:
        return
    host = host.lstrip("*.")
    if not _HOST.fullmatch(host) or _is_address(host) or _is_common(host):
        return  # addresses are the rules' to find, and a description names no host
    yield PiiType.HOST, host
    domain = _suffixes().privatesuffix(host) or host
    yield PiiType.HOST, domain
    for label in (host.split(".")[0], domain.split(".")[0]):
        if len(label) >= 4 and not label.isdigit() and not _is_common(label):
            yield PiiType.HOST, label


def _with_parts(type: PiiType, name: str) -> Iterator[Term]:
    yield type, name
    yield from (
        (type, part.text)
        for part in texts_that_recur(name, type, Detector.DECLARED, 1)
        if part.wide
    )


def _inside_words(terms: dict[str, PiiType]) -> tuple[Pattern, ...]:
    """In `norvanevpn01`, nothing says where the client's name ends."""
    words = {
        term.lower()
        for term, type in terms.items()
        if type in (PiiType.ORG, PiiType.HOST) and term.isascii() and term.isalpha()
    }
    rare = sorted(
        word for word in words if len(word) >= _SHORTEST_INSIDE_WORDS and not _is_common(word)
    )
    return (Pattern(PiiType.ORG, f"(?i){'|'.join(rare)}"),) if rare else ()


def _as_slug(name: str) -> Pattern:
    """A workspace called `external-test` is no reason to hide "an external test" in prose."""
    words = _WORD.findall(name)
    spelled = " ".join(words)
    return Pattern(PiiType.ORG, f"(?i:{'[-_.]?'.join(words)})|{spelled.title()}|{spelled.upper()}")


def _is_common(text: str) -> bool:
    words = _WORD.findall(text.lower())
    return "." not in text and all(is_ordinary(word) or is_technical(word) for word in words)


def _is_address(host: str) -> bool:
    try:
        ipaddress.ip_address(host.partition("-")[0])
    except ValueError:
        return False
    return True


def _lower_keys(value: object) -> dict[str, object]:
    return {key.lower(): one for key, one in value.items()} if isinstance(value, dict) else {}


def _listed(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]


def _strings(value: object) -> Iterator[str]:
    """The text of a member, which is sometimes a list, or an object with a name."""
    for one in _listed(value):
        text = _lower_keys(one).get("name", one)
        if isinstance(text, str) and text.strip():
            words = unicodedata.normalize("NFC", text).encode(errors="replace").decode().split()
            yield " ".join(words)

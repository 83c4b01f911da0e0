"""The bastion agent's manifest: reading it, and saying which key is wrong."""

import datetime
import hashlib
import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
import yaml

from pii.base.decoding import decode
from pii.base.errors import InputError, ItemError
from pii.base.jobs import Mode
from pii.base.policy import name_the_key

MAX_MANIFEST_BYTES = 1 << 20
STAGES = ("walk", "extract", "sanitize", "chunk", "embed", "catalog", "seal")

_Name = Annotated[str, msgspec.Meta(pattern=r"\A[a-z0-9-]{1,63}\Z")]
_ROOT = re.compile(r"/|~[/\\]|~\Z|[A-Za-z]:[/\\]|\\\\")
_OWN_KEY = re.compile(
    r"""(?:^|[{,])[ \t]*["']?(freeagent|owner|mask|stages|sweep|sink|sanitize)["']?[ \t]*:""",
    re.MULTILINE | re.IGNORECASE,
)


class _Strict(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Owner(_Strict, frozen=True):
    host: _Name


class Scope(_Strict, frozen=True):
    roots: Annotated[list[str], msgspec.Meta(min_length=1)]
    exclude: list[str] = []
    follow_symlinks: bool = False
    max_file_bytes: Annotated[int, msgspec.Meta(gt=0)] = 256 << 20


class Sink(_Strict, frozen=True):
    catalog: Literal["local", "host"]
    vectors: Literal["local"]
    plaintext: Literal["never"]
    seal_to: Any = None


class Sanitize(_Strict, frozen=True):
    mode: Mode
    scope: Annotated[str, msgspec.Meta(min_length=1)] | None = None
    verify: bool = False


class Signature(_Strict, frozen=True):
    alg: Literal["ecdsa-p256-sha256"]
    cert: str
    value: str


class Fields(_Strict, frozen=True):
    freeagent: Literal[1]
    id: _Name
    owner: Owner
    scope: Scope
    mask: list[Literal["read", "search", "index", "summarize"]]
    stages: list[str]
    sweep: Literal["15m", "hourly", "daily", "manual"]
    sink: Sink
    sanitize: Sanitize | None = None
    # These belong to other stages, which check them.
    embed: Any = None
    summarize: Any = None
    grants: Any = None
    signature: Signature | None = None


@dataclass(frozen=True)
class Manifest:
    path: Path
    fields: Fields
    sanitize: Sanitize
    signed_bytes: bytes

    @property
    def digest(self) -> str:
        return f"sha256:{hashlib.sha256(self.signed_bytes).hexdigest()}"

    @property
    def roots(self) -> list[Path]:
        return [Path(root).expanduser() for root in self.fields.scope.roots]

    @property
    def default_out(self) -> Path:
        if len(self.roots) == 1:
            return self.roots[0] / ".agent"
        return Path("build", "freeagent", self.fields.id)


def is_manifest(path: Path) -> bool:
    """Whether a file is meant as a manifest, valid or not. Other YAML is a file to sanitize."""
    if path.suffix.lower() not in (".yaml", ".yml") or not path.is_file():
        return False
    try:
        keys = {key.lower() for key in _OWN_KEY.findall(_text(path))}
    except (OSError, ItemError):
        return False
    return "freeagent" in keys or len(keys) >= 4


def load_manifest(path: Path) -> Manifest:
    try:
        parsed = yaml.safe_load(_text(path))
        fields = msgspec.convert(parsed, Fields)
        sanitize = _check(fields)
        return Manifest(path, fields, sanitize, _signed_bytes(parsed))
    except OSError as error:
        raise InputError(f"The manifest {path} cannot be read: {error.strerror}.") from None
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        cause = f"it is not valid YAML{f' at line {mark.line + 1}' if mark else ''}"
    except msgspec.ValidationError as error:
        cause = name_the_key(error)
    except (InputError, ItemError, ValueError, TypeError, RecursionError) as error:
        cause = str(error)
    raise InputError(f"The manifest {path} is invalid: {cause}")


def _text(path: Path) -> str:
    if path.stat().st_size > MAX_MANIFEST_BYTES:
        raise ItemError("it is larger than 1 MiB")
    return decode(path.read_bytes())[0]


def _check(fields: Fields) -> Sanitize:
    if not all(_ROOT.match(root) for root in fields.scope.roots):
        raise InputError("each of `scope.roots` must be absolute, or start with ~/")
    if "read" not in fields.mask:
        raise InputError("`mask` must list read")
    if fields.stages != [stage for stage in STAGES if stage in fields.stages]:
        raise InputError(f"`stages` must be some of {', '.join(STAGES)}, once and in that order")
    if "sanitize" not in fields.stages:
        raise InputError("`stages` does not list sanitize")
    if fields.sanitize is None:
        raise InputError("the key `sanitize` is missing, although `stages` lists it")
    if fields.sanitize.verify and fields.sanitize.mode is Mode.FLAG:
        raise InputError("`sanitize.verify` needs a model, which mode flag does not use")
    return fields.sanitize


def _signed_bytes(parsed: dict[str, Any]) -> bytes:
    unsigned = {key: value for key, value in parsed.items() if key != "signature"}
    encoder = json.JSONEncoder(
        sort_keys=True, separators=(",", ":"), ensure_ascii=False, default=_iso_date
    )
    signed = bytearray()
    for piece in encoder.iterencode(unsigned):
        signed += piece.encode()
        if len(signed) > 8 * MAX_MANIFEST_BYTES:
            raise InputError("its aliases expand to more than 8 MiB")
    return bytes(signed)


def _iso_date(value: object) -> str:
    if isinstance(value, datetime.date):
        return value.isoformat()
    raise InputError(f"it holds a {type(value).__name__} value, which JSON cannot express")

"""The bodies of the PII service's routes, for its client and its server."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from pii.base.findings import Hold, HoldReason

MAX_BODY_BYTES = 2 << 20
# Hushmark's two additions are headers, which a service or client of another maker ignores.
# On /health: changes whenever the service's results could.
ENGINE_HEADER = "hushmark-engine"
# On /sterilize: a 422 is to carry `held`. Other clients might log it, so they do not get it.
REVIEW_HEADER = "hushmark-review"

Scope = Annotated[str, Meta(min_length=1, max_length=1_000)]


class TextRequest(Struct, frozen=True):
    text: str


class RehydrateRequest(TextRequest, frozen=True):
    scope: Scope = "default"


class SterilizeRequest(RehydrateRequest, frozen=True):
    verify: bool = False
    escape_held_literals: bool = False


class Replaced(Struct, frozen=True):
    token: str
    type: str


class Sterilized(Struct, frozen=True):
    text: str
    findings: list[Replaced] | None = None
    stats: dict[str, Any] | None = None


class Rehydrated(Struct, frozen=True):
    text: str
    restored: int = 0
    unknown_tokens: list[str] | None = None


class Held(Struct, frozen=True):
    """What a reviewer needs of a text that was refused. It may still hold values."""

    result: Sterilized
    holds: list[Hold]  # their offsets are into the text that was sent


class Refusal(Struct, frozen=True, omit_defaults=True):
    error: str = ""
    reason: str = ""  # of a 422: a HoldReason
    held: Held | None = None

    @property
    def hold_reason(self) -> HoldReason:
        # What a person decides is not the service's to say.
        codes = set(HoldReason) - {
            *(HoldReason.REVIEWER, HoldReason.REJECTED, HoldReason.IMPORTED),
            *(HoldReason.CONFLICT, HoldReason.NESTED),
        }
        named = (HoldReason(code) for code in (self.reason, self.error) if code in codes)
        return next(named, HoldReason.VERIFIER)

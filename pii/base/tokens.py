"""The shapes of tokens: `[PII_EMAIL_1]` in documents, `<EMAIL_1>` in trajectories."""

import re

from pii.base.findings import PiiType

TOKEN = re.compile(r"\[PII_([A-Z][A-Z_]{0,40})_([0-9]{1,20})\]")
PLACEHOLDER = re.compile(r"<([A-Z][A-Z0-9_]{0,40})_([0-9]{1,20})>")
ANY_TOKEN = re.compile(f"{TOKEN.pattern}|{PLACEHOLDER.pattern}")


def make_token(type: PiiType, number: int | str) -> str:
    return f"[PII_{type!s}_{number}]"

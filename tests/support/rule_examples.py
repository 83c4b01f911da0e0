"""The examples in the rule data, made into segments. `docs/rules.md` explains their notation."""

import base64
import random
import re
import string
from typing import NamedTuple

from pii.base.segments import Role, Segment

ALPHABETS = {
    "alnum": string.ascii_letters + string.digits,
    "upper": string.ascii_uppercase + "234567",
    "hex": "0123456789abcdef",
    "digits": "123456789",
    "base58": "123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz",
}
TEMPLATE = re.compile(r"\{\{(?:(alnum|upper|hex|digits|base58|base64):(.*?))?\}\}")


class Example(NamedTuple):
    segment: Segment
    spans: list[tuple[int, int]]


def filled(template):
    """Keys are made here, so that no file holds one."""
    chance = random.Random(template)

    def fill(match):
        kind, argument = match.groups()
        if kind == "base64":
            return base64.b64encode(argument.encode()).decode()
        return "".join(chance.choices(ALPHABETS[kind], k=int(argument))) if kind else ""

    return TEMPLATE.sub(fill, template)


def example(written):
    hint, role = "", Role.TEXT
    if labelled := re.fullmatch(r"(?s)(.*?) ([⇒⇉]) (.*)", written):
        hint, arrow, written = labelled.groups()
        role = Role.CELL if arrow == "⇉" else Role.TEXT
    text, spans = "", []
    for number, part in enumerate(re.split("[«»]", filled(written))):
        if number % 2:
            spans.append((len(text), len(text) + len(part)))
        text += part
    return Example(Segment(text, hint=hint, role=role), spans)

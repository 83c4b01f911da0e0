"""Labelled text from the templates that the model was neither trained nor tuned on."""

import random
from functools import cache

from model.generator import Generator
from model.grammar import TEMPLATES, read_languages


@cache
def languages():
    return read_languages(list(TEMPLATES.glob("*.txt")))


def documents(code, seed, each=1):
    """In the form of the public sets. Every template is filled `each` times."""
    generator = Generator(code, languages(), random.Random(f"measuring {seed}"), {})
    examples = map(generator.text, languages()[code].for_measuring * each)
    return [
        {
            "text": example.text,
            "spans": [
                {"start": x.start, "end": x.end, "type": min(x.kinds)} for x in example.labels
            ],
        }
        for example in examples
    ]

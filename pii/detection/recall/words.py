"""What an English dictionary knows about a word."""

from functools import cache

from pii.base.paths import RESOURCES

TITLES = frozenset(
    "mr mrs ms miss mx dr prof professor sir dame lord lady rev fr herr frau mme mlle sr sra srta "
    "sig dott".split()
)
PARTICLES = frozenset(
    "van von der den de del della di da das dos du la le el al bin bint ibn ben ter ten zu af av "
    "y e mac".split()
)


@cache
def word_list(name: str) -> frozenset[str]:
    lines = (RESOURCES / "words" / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return frozenset(word for line in lines if not line.startswith("#") for word in line.split())


def is_ordinary(word: str) -> bool:
    """Whether English has it in lower case, as it has "court" and "will"."""
    return word.lower() in word_list("english")


def is_proper(word: str) -> bool:
    """Whether English has it with a capital, as it has "Paris" and also "Will"."""
    return word.capitalize() in word_list("english")


def is_technical(word: str) -> bool:
    """Whether it names a well-known tool, library, format or technique."""
    return word.lower() in word_list("technical")

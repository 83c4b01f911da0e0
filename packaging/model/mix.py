"""What one round of training reads: so many pieces of each source."""

import random
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from model import public
from model.batches import Window, passages, windows
from model.examples import NAMES, Example, joined, recased
from model.generator import Generator
from model.grammar import TEMPLATES, read_languages
from model.open_kinds import OpenKinds
from model.real_code import code_examples
from pii.detection.recall.pieces import LinePieces

# Thousands of generated pieces a round. Any other language with templates gets the last figure.
_GENERATED = {"en": 480, "vi": 50, "ru": 45, "es": 42, "pt": 34, "tr": 34, "ja": 38, "ko": 38}
_GENERATED |= {"de": 28, "zh": 28, "fr": 26, "": 5}
_CODE = 80
_REMARKED = 0.45  # of the code
_RENAMED = 0.2  # of the public passages
_STRUNG_TOGETHER = 0.3  # of the short texts


class Mix:
    def __init__(self, data: Path, cut: LinePieces, seed: int) -> None:
        self._cut, self._seed = cut, seed
        self._public = {source: public.read(data, source) for source in public.SOURCES}
        self._languages = read_languages(list(TEMPLATES.glob("*.txt")))
        self._names = _names_by_language(self._public)
        self._open_kinds = OpenKinds(self._medical_terms())

    def draw(self, round: int) -> list[Window]:
        """The first round reads the public sets as they are, and the others everything."""
        rows: list[Window] = []
        for source in public.SOURCES:
            chance = random.Random(f"{self._seed} {round} {source.file}")
            examples = self._passages(source, chance, varied=round > 0)
            rows += self._take(source.pieces, examples, chance)
        if round == 0:
            return rows
        for code in self._languages:
            chance = random.Random(f"{self._seed} {round} {code}")
            pieces = _GENERATED.get(code, _GENERATED[""])
            rows += self._take(pieces, _strung(self._generated(code, chance), chance), chance)
        chance = random.Random(f"{self._seed} {round} code")
        return rows + self._take(_CODE, self._code(chance), chance)

    def _medical_terms(self) -> Iterator[str]:
        for language in self._languages.values():
            entries = (
                e for name in ("conditions", "medicines") for e in language.lists.get(name, ())
            )
            yield from (part for entry in entries for part in entry if isinstance(part, str))
        for example in chain.from_iterable(self._public.values()):
            yield from (
                example.text[x.start : x.end] for x in example.labels if x.kinds == {"MEDICAL"}
            )

    def _take(
        self, thousands: int, examples: Iterator[Example], chance: random.Random
    ) -> list[Window]:
        rows: list[Window] = []
        left = thousands * 1000
        while left > 0:
            more = list(windows(recased(next(examples), chance), self._cut, self._open_kinds))
            rows += more
            left -= sum(len(row.ids) for row in more)
        return rows

    def _passages(
        self, source: public.Source, chance: random.Random, varied: bool
    ) -> Iterator[Example]:
        generator = Generator(source.language, self._languages, chance, {})

        def shuffled() -> Iterator[Example]:
            while True:
                parts = [part for one in self._public[source] for part in passages(one, chance)]
                chance.shuffle(parts)
                for part in parts:
                    is_renamed = varied and chance.random() < _RENAMED
                    yield generator.with_other_people(part) if is_renamed else part

        return _strung(shuffled(), chance) if varied else shuffled()

    def _code(self, chance: random.Random) -> Iterator[Example]:
        """Some of it with a name put in, or the model learns that nothing near code is personal."""
        generator = Generator("en", self._languages, chance, self._names["en"])
        remarks = self._languages["en"].lists["remarks_in_code"]
        for example in code_examples(chance):
            lines = example.text.split("\n")
            at, remark = chance.randrange(len(lines)), generator.text(chance.choice(remarks))
            remarked = joined([lines[at], remark], between=chance.choice(("  ", "\n")))
            whole = joined([*lines[:at], remarked, *lines[at + 1 :]], between="\n")
            is_remarked = chance.random() < _REMARKED
            yield Example(whole.text, whole.labels, example.unlabelled) if is_remarked else example

    def _generated(self, code: str, chance: random.Random) -> Iterator[Example]:
        language = self._languages[code]
        generator = Generator(code, self._languages, chance, self._names[code])
        has_fields = "fields" in language.lists
        while True:
            draw = chance.random() if has_fields else 1
            if draw < 0.11:
                yield generator.form() if draw < 0.08 else generator.table()
            elif draw < 0.17 and "lookalikes" in language.lists:
                # Eponyms and coined tool names take far more examples than their few templates.
                yield generator.text(chance.choice(language.lists["lookalikes"]))
            else:
                yield generator.text(chance.choice(language.trained))


def _strung(examples: Iterator[Example], chance: random.Random) -> Iterator[Example]:
    """A sentence is mostly read among others, and not only at the start of a passage."""
    for example in examples:
        if len(example.text) < 200 and chance.random() < _STRUNG_TOGETHER:
            parts: list[Example | str] = [example]
            for _ in range(chance.randint(1, 3)):
                parts += chance.choice(" \n"), next(examples)
            whole = joined(parts)
            example = Example(whole.text, whole.labels, example.unlabelled)
        yield example


def _names_by_language(
    sets: dict[public.Source, list[Example]],
) -> dict[str, dict[str, list[str]]]:
    found: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for source, examples in sets.items():
        if "court" in source.file:
            continue  # its organizations are courts and ministries, which fit no template
        for example in examples:
            for start, end, kinds, _ in example.labels:
                name = example.text[start:end]
                if kinds <= NAMES and 2 < len(name) < 40 and name[0] == name[0].upper():
                    found[source.language][min(kinds)].add(name)
    names = {code: {kind: sorted(x) for kind, x in kinds.items()} for code, kinds in found.items()}
    return defaultdict(dict, names)

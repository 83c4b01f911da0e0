"""Filling templates, and laying fields out as forms and tables."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import replace

from model.examples import Example, joined, labelled
from model.grammar import Choice, Language, Slot, Template
from model.people import Person
from model.values import SIMPLE, Values

# Real names from the public sets, by kind. Faker alone knows few, and all its firms look alike.
Names = Mapping[str, Sequence[str]]

_FROM_NAMES = {"person": "PERSON", "org": "ORG", "city": "LOCATION"}
_SHARE_FROM_NAMES = {"person": 0.12, "org": 0.25, "city": 0.4}
_FORMS = (
    *["{}: {}"] * 6,
    *("{} = {}", "{}={}", '"{}": "{}",', "{}\t{}", "{}\n{}", "{}:\n{}", "- **{}**: {}", "{} {}"),
    *("| {} | {} |", "{} : {}", "{}: '{}'", "<td>{}</td><td>{}</td>"),
)
_ROWS = (("", ",", ""), ("", ";", ""), ("| ", " | ", " |"), ("", "\t", ""), ("('", "', '", "'),"))


class Generator:
    def __init__(
        self, code: str, languages: Mapping[str, Language], chance: random.Random, names: Names
    ) -> None:
        self._lists = {**languages["en"].lists, **languages[code].lists}
        self._own_lists = languages[code].lists
        self._chance, self._names = chance, names
        self._values = Values(code, chance)
        self._people: dict[str, tuple[Person, str]] = {}
        self._filled: dict[Slot, Example] = {}

    def text(self, template: Template) -> Example:
        self._people.clear()
        self._filled.clear()
        return self._fill(template)

    def form(self) -> Example:
        """Labels with their values. Hushmark shows the model a table's cells in this way too."""
        before, between, after = self._chance.choice(_FORMS).split("{}")
        fields = [self._field() for _ in range(self._chance.randint(1, 7))]
        lines = [
            joined([before, label, between, self.text(value), after]) for label, value in fields
        ]
        return joined(lines, between="\n")

    def table(self) -> Example:
        before, between, after = self._chance.choice(_ROWS)
        fields = [self._field() for _ in range(self._chance.randint(2, 5))]
        rows = [[Example(label) for label, _ in fields]] * (self._chance.random() < 0.8)
        rows += (
            [self.text(value) for _, value in fields] for _ in range(self._chance.randint(1, 3))
        )
        return joined((joined([before, joined(row, between), after]) for row in rows), "\n")

    def _field(self) -> tuple[str, Template]:
        if self._chance.random() < 0.45:
            head, *rest = self._chance.choice(self._lists["fields"])
            label, _, value = str(head).partition(" = ")
            return label, [value, *rest]
        name = self._chance.choice([name for name in self._lists if name.startswith("label.")])
        return self._entry(name).text, [Slot(name.removeprefix("label."), "", "", 1)]

    def _fill(self, template: Template) -> Example:
        return joined(part if isinstance(part, str) else self._part(part) for part in template)

    def _part(self, part: Slot | Choice) -> Example:
        if isinstance(part, Choice):
            chosen = self._fill(self._chance.choice(part.options))
            return labelled(part.kind, chosen.text) if part.kind else chosen
        if not part.id or part not in self._filled:
            lines = [self._slot(part) for _ in range(self._chance.randint(1, part.most))]
            self._filled[part] = joined(lines, between="\n")
        return self._filled[part]

    def _entry(self, name: str) -> Example:
        if name not in self._lists:
            raise ValueError(f"There is no slot or list called {name}.")
        return self._fill(self._chance.choice(self._lists[name]))

    def _slot(self, slot: Slot) -> Example:
        name, chance, values = slot.name, self._chance, self._values
        real = self._names.get(_FROM_NAMES.get(name, ""))
        if real and not slot.id and chance.random() < _SHARE_FROM_NAMES[name]:
            return labelled(_FROM_NAMES[name], chance.choice(real))
        if name in SIMPLE:
            kind, make = SIMPLE[name]
            # A language's own list of that name stands in where Faker is weak.
            is_listed = name in self._own_lists and chance.random() < 0.6
            text = self._entry(name).text if is_listed else make(values)
            return labelled(kind, text) if kind else Example(text)
        if name in ("condition", "medicine"):
            return labelled("MEDICAL", self._entry(f"{name}s").text)
        if name in ("dob", "date"):
            months = [self._fill(month).text for month in self._lists["months"][:12]]
            years = (1930, 2018) if name == "dob" else (2005, 2031)
            return labelled(name.upper(), values.day(*years, months))
        if name in ("n", "hex"):
            return Example(values.number(slot.size) if name == "n" else values.hex(slot.size))
        return self._entry(name) if name not in _OF_A_PERSON else self._of_a_person(slot)

    def _of_a_person(self, slot: Slot) -> Example:
        values = self._values
        if not slot.id or slot.id not in self._people:
            self._people[slot.id] = values.person(), values.brand()
        person, brand = self._people[slot.id]
        text = {
            "person": person.full,
            "first": person.first,
            "last": person.last,
            "person_rev": f"{person.last}, {person.first}",
            "brand": brand,
            "user": values.user(person),
            "handle": values.handle(person),
            "email": values.email(person, brand),
            "host": values.host(brand),
            "hostname": values.hostname(brand),
            "domain": values.domain(brand),
            "netbios": brand.upper(),
        }[slot.name]
        return labelled(_OF_A_PERSON[slot.name], text)

    def with_other_people(self, example: Example) -> Example:
        """A public text whose people have new names, so that the model reads their context."""
        parts: list[Example | str] = []
        at = 0
        for label in sorted(example.labels, key=lambda label: label.start):
            if label.start < at:
                return example  # its labels overlap
            text = example.text[label.start : label.end]
            if label.kinds == {"PERSON"} and label.weight == 1:
                slot = "person" if " " in text else self._values.pick("first last person")
                text = self.text([Slot(slot, "", "", 1)]).text
            moved = label._replace(start=0, end=len(text))
            parts += example.text[at : label.start], Example(text, (moved,))
            at = label.end
        return replace(joined([*parts, example.text[at:]]), unlabelled=example.unlabelled)


_OF_A_PERSON = {
    **dict.fromkeys(("person", "first", "last", "person_rev"), "PERSON"),
    **dict.fromkeys(("host", "hostname", "domain", "netbios"), "HOST"),
    **dict.fromkeys(("user", "handle"), "USERNAME"),
    "email": "EMAIL",
    "brand": "ORG",
}

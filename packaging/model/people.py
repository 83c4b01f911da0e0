"""Invented people, firms and places, in the script and order of each language."""

import random
import unicodedata
from collections import defaultdict
from functools import cache
from typing import NamedTuple

from faker import Faker

from pii.base.paths import RESOURCES

_ONE_LOCALE = (
    "ru_RU tr_TR vi_VN ja_JP ko_KR it_IT nl_NL sv_SE pl_PL uk_UA ar_SA hi_IN el_GR he_IL da_DK "
    "fi_FI cs_CZ ro_RO id_ID hu_HU hr_HR"
)
LOCALES = {locale[:2]: locale for locale in _ONE_LOCALE.split()} | {
    "en": "en_US en_GB en_GB en_US en_IE en_AU en_IN en_CA en_NZ",
    "es": "es_ES es_MX es_CO es_AR es_CL",
    "pt": "pt_BR pt_PT",
    "de": "de_DE de_AT de_CH",
    "fr": "fr_FR fr_CA fr_BE",
    "zh": "zh_CN zh_CN zh_TW",
}
_LATIN = (
    "en_US en_GB en_IE en_IN en_PK en_NG en_KE yo_NG zu_ZA de_DE fr_FR es_ES es_MX pt_BR it_IT "
    "nl_NL sv_SE no_NO da_DK fi_FI pl_PL cs_CZ hu_HU ro_RO hr_HR lt_LT et_EE tr_TR id_ID sl_SI"
)
_OTHER_SCRIPTS = "ru_RU uk_UA ja_JP ko_KR zh_CN el_GR ar_SA he_IL hi_IN th_TH vi_VN"
_SURNAME_FIRST = {"ja": ("", "", " "), "ko": ("",), "zh": ("",), "vi": (" ",)}


class Person(NamedTuple):
    first: str
    last: str
    full: str
    login: tuple[str, str]  # the two names as they would be typed in ASCII


@cache
def _faker(locale: str) -> Faker:
    return Faker(locale, use_weighting=False)  # rare names are the ones worth learning


@cache
def english_words() -> list[str]:
    words = (RESOURCES / "words" / "english.txt").read_text(encoding="utf-8").split()
    return [w for w in words if w.isascii() and w.isalpha() and w.islower() and 3 < len(w) < 8]


@cache
def _next_letters() -> dict[str, list[str]]:
    """Which letters follow each pair of letters in surnames. A space opens and ends a name."""
    following = defaultdict(list)
    for locale in _LATIN.split():
        faker = _faker(locale)
        faker.seed_instance(0)
        for _ in range(300):
            name = f"  {in_ascii(faker.last_name())} "
            for at in range(len(name) - 2):
                following[name[at : at + 2]].append(name[at + 2])
    return following


def in_ascii(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name.lower())
    return "".join(letter for letter in letters if letter.isascii() and letter.isalpha())


class Inventor:
    def __init__(self, language: str, chance: random.Random) -> None:
        self.language, self.chance = language, chance
        _next_letters()  # before any faker is given our seed

    def faker(self, abroad: float = 0.0) -> Faker:
        """One of the language's own or, with the chance `abroad`, another in Latin letters."""
        return self._seeded(_LATIN if self.chance.random() < abroad else LOCALES[self.language])

    def _seeded(self, locales: str) -> Faker:
        faker = _faker(self.chance.choice(locales.split()))
        faker.seed_instance(self.chance.getrandbits(32))
        return faker

    def word(self) -> str:
        return self.chance.choice(english_words())

    def coined(self) -> str:
        """A word that could be a name, and that no list holds."""
        while True:
            name = "  "
            while len(name) == 2 or name[-1] != " ":
                name += self.chance.choice(_next_letters()[name[-2:]])
            if 4 <= len(name.strip()) <= 10:
                return name.strip().title()

    def person(self) -> Person:
        chance = self.chance
        faker = self.faker(abroad=0.5 if self.language == "en" else 0.12)
        if chance.random() < 0.04:
            faker = self._seeded(_OTHER_SCRIPTS)
        first, last = faker.first_name(), faker.last_name()
        language = faker.locales[0][:2]
        if last.isascii() and chance.random() < 0.2:
            last = self.coined() if chance.random() < 0.8 else f"{last}-{faker.last_name()}"
        login = in_ascii(first) or self.coined().lower(), in_ascii(last) or self.coined().lower()
        if language in _SURNAME_FIRST:
            return Person(
                first, last, last + chance.choice(_SURNAME_FIRST[language]) + first, login
            )
        forms = {f"{first} {last}": 16, f"{first[0]}. {last}": 1.5, f"{first} {last[0]}.": 0.5}
        forms[f"{first} {faker.first_name()[0]}. {last}"] = 0.7
        forms[f"{first} {faker.first_name()} {last}"] = 1
        if language in ("es", "pt"):
            forms[f"{first} {last} {faker.last_name()}"] = 10
        if language == "ru":
            forms[f"{last} {first} {faker.middle_name()}"] = 6
            forms[f"{first} {faker.middle_name()}"] = 3
            forms[f"{last} {first[0]}.{faker.middle_name()[0]}."] = 3
        return Person(first, last, chance.choices(list(forms), list(forms.values()))[0], login)

    def brand(self) -> str:
        ending = self.chance.choice(("ix", "ia", "ora", "tech", "soft", "corp", "net", "med", "io"))
        return self.chance.choice(
            (
                *(self.coined(), self.coined(), self.coined()[:5] + ending),
                (self.word() + self.word()).title(),
                self.word().title() + self.chance.choice((ending, self.word().title())),
            )
        )

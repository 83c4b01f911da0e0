"""What fills the templates' slots: logins, hosts, passwords, numbers and dates."""

import re
import string
from collections.abc import Callable
from datetime import date, timedelta
from uuid import UUID

from model.people import Inventor, Person, in_ascii

_ALPHANUMERIC = string.ascii_letters + string.digits
_ROLES = "dc db web app srv sql mail vpn fs git ci api dev prod stg hr fin erp crm nas gw ws portal"
_ENDINGS = (
    "com com com net org io local local corp lan internal co.uk de es com.br ru com.tr vn jp kr"
)
_NUMBERS = (
    "###### ####### ######## ######### ########## ?####### ??####### ??######? ???-###### ??-#### "
    "???-####-#### ##-####### ###-##-#### ####/## ?##-???-#### ##?##### ???#####?? ??-####-##### "
    "?##### ####-####-## ###_###_#### ??_##_##_##_? #?#?##?#??## ?###-####-####"
)
_DATES = "%d/%m/%Y %m/%d/%Y %Y-%m-%d %d.%m.%Y %d-%m-%Y %d/%m/%y %Y/%m/%d %Y%m%d"
_WRITTEN_DATES = {
    "en": ("{d} {month} {y}", "{month} {d}, {y}", "{d}th of {month} {y}", "{d}-{month:.3}-{y}"),
    "es": ("{d} de {month} de {y}",),
    "pt": ("{d} de {month} de {y}",),
    "de": ("{d}. {month} {y}",),
    "vi": ("{d} tháng {m} năm {y}",),
    "ja": ("{y}年{m}月{d}日",),
    "zh": ("{y}年{m}月{d}日",),
    "ko": ("{y}년 {m}월 {d}일",),
}


class Values(Inventor):
    def pick(self, options: str) -> str:
        return self.chance.choice(options.split())

    def run(self, letters: str, shortest: int, longest: int = 0) -> str:
        length = self.chance.randint(shortest, max(shortest, longest))
        return "".join(self.chance.choices(letters, k=length))

    def shaped(self, shapes: str) -> str:
        """One of the shapes, with a digit for each #, a capital for each ? and a space for _."""
        letters = {"#": string.digits, "?": string.ascii_uppercase, "_": " "}
        return "".join(self.chance.choice(letters.get(sign, sign)) for sign in self.pick(shapes))

    def user(self, person: Person) -> str:
        first, last = person.login
        return self.chance.choice(
            (
                *(f"{first[0]}{last}", f"{first}.{last}", f"{first[0]}.{last}", f"{first}_{last}"),
                *(f"{first[0]}{last}", f"{first}{last[0]}", first, last, f"{last}.{first[0]}"),
                *(f"{first}{self.shaped('# ## ####')}", f"{first[0]}{last}{self.shaped('# ##')}"),
                f"{self.pick('svc_ svc- adm_ adm. ext-')}{self.chance.choice((last, self.word()))}",
            )
        )

    def handle(self, person: Person) -> str:
        one, other = self.word(), self.chance.choice((self.word(), *person.login))
        glued = self.chance.choice((f"{one}_{other}", one.title() + other.title(), other + one))
        return self.chance.choice(
            (self.user(person), glued, glued + self.shaped("# ## _##").strip())
        )

    def email(self, person: Person, brand: str) -> str:
        domain = (
            self.domain(brand) if self.chance.random() < 0.7 else self.faker().free_email_domain()
        )
        return f"{self.user(person)}@{domain}"

    def domain(self, brand: str) -> str:
        more = self.pick(f"-{self.word()} -group -corp") if self.chance.random() < 0.2 else ""
        return f"{in_ascii(brand)}{more}.{self.pick(_ENDINGS)}"

    def hostname(self, brand: str) -> str:
        role, site = self.pick(_ROLES), in_ascii(brand)[: self.chance.choice((3, 4, 12))]
        number = self.shaped("0# ## # -0# ###")
        name = self.pick(
            f"{role}{number} {site}-{role}{number} {self.pick(_ROLES)}-{role}{number} "
            f"{site}{role}{number} {site}-{role} "
            f"{self.pick('desktop laptop')}-{self.shaped('?#??#??')}"
        )
        return name.upper() if self.chance.random() < 0.45 else name.lower()

    def host(self, brand: str) -> str:
        name = self.chance.choice((self.pick(_ROLES), self.hostname(brand).lower(), self.word()))
        return f"{name}.{self.domain(brand)}"

    def password(self) -> str:
        season = self.pick("Summer Winter Spring Autumn Welcome Password Admin Qwerty Company")
        native = in_ascii(self.faker().word()) or self.word()
        word = self.chance.choice((self.word(), self.word(), native, self.coined(), season))
        number = self.pick(f"{self.shaped('# ## 20## 202# 19## ###')} 123 1 {self.shaped('202#')}")
        sign = self.pick("! ! ! @ # $ * _ - . % & ? !! +")
        leet = "".join(
            {"a": "@4", "e": "3", "o": "0", "i": "1", "s": "$5"}.get(x, x)[
                -self.chance.randint(0, 1)
            ]
            for x in word.title()
        )
        words = [self.word() for _ in range(self.chance.randint(2, 4))]
        return self.chance.choice(
            (
                *(
                    word.title() + number + sign,
                    word.title() + sign + number,
                    word.lower() + number,
                ),
                *(word.title() + number + sign, leet + sign, leet + sign + self.word() + number),
                *(self.pick("- _ .").join(words), "".join(words[:2]), word.lower()),
                "".join(map(str.title, words[:2])) + number + self.chance.choice(("", sign)),
                *(self.run(_ALPHANUMERIC, 8, 16), self.run(_ALPHANUMERIC + "!@#$%^&*-_", 8, 18)),
            )
        )

    def secret(self) -> str:
        prefix = self.chance.choice(
            ("", "", "", f"{self.run(string.ascii_lowercase, 2, 4)}_", "sk-")
        )
        return prefix + self.run(self.pick(f"{_ALPHANUMERIC} 0123456789abcdef"), 12, 23)

    def hash(self) -> str:
        salted = f"{self.pick('$6$ $1$ $apr1$ $2y$10$')}{self.run(_ALPHANUMERIC, 8)}$"
        return self.chance.choice((self.hex("32"), salted + self.run(_ALPHANUMERIC + "./", 22)))

    def hex(self, size: str) -> str:
        return self.run("0123456789abcdef", int(size or 8))

    def id(self) -> str:
        return self.faker(0.1).ssn() if self.chance.random() < 0.25 else self.shaped(_NUMBERS)

    def account(self) -> str:
        number = self.faker(0.3).iban()
        spaced = " ".join(re.findall(".{1,4}", number))
        plain = self.shaped("######## ########## ############ ###-######-## ####_####_##")
        return self.chance.choice((number, spaced, plain, plain))

    def card(self) -> str:
        return self.chance.choice(("", " ", "-")).join(self.shaped("####") for _ in range(4))

    def phone(self) -> str:
        local = self.shaped("###-#### ###_#### ####_#### ###_###_### ##_##_##_## 0####_######")
        return self.faker(0.2).phone_number() if self.chance.random() < 0.8 else local

    def day(self, first: int, last: int, months: list[str]) -> str:
        day = date(first, 1, 1) + timedelta(self.chance.randrange((last - first) * 365))
        forms = _WRITTEN_DATES.get(self.language, ("{d} {month} {y}",))
        if self.chance.random() < 0.55:
            return day.strftime(self.pick(_DATES))
        month = months[(day.month - 1) % len(months)]
        return self.chance.choice(forms).format(d=day.day, m=day.month, y=day.year, month=month)

    def number(self, size: str) -> str:
        low, _, high = (size or "1-99").rpartition("-")
        return str(self.chance.randint(int(low or 0), int(high))).zfill(len(low))

    def identifier(self) -> str:
        verb = self.pick("get set load parse build check is on handle make find update user max")
        one, other = self.word(), self.word()
        return self.pick(
            f"{verb}_{one} {verb}{one.title()} {one}_{other} {one.title()}{self.pick(_CLASSES)}"
        )


_CLASSES = "Error Handler Factory Client Config Service Manager View Test Builder"

# Slots that need to know no more than the language, with their labels.
SIMPLE: dict[str, tuple[str, Callable[[Values], str]]] = {
    "password": ("CREDENTIAL", Values.password),
    "secret": ("CREDENTIAL", Values.secret),
    "hash": ("CREDENTIAL", Values.hash),
    "pin": ("CREDENTIAL", lambda v: v.shaped("#### #### ######")),
    "id": ("ID_NUMBER", Values.id),
    "account": ("BANK_ACCOUNT", Values.account),
    "card": ("BANK_ACCOUNT", Values.card),
    "phone": ("PHONE", Values.phone),
    "age": ("AGE", lambda v: v.number("2-99")),
    "city": ("LOCATION", lambda v: v.faker(0.2).city()),
    "country": ("LOCATION", lambda v: v.faker().country()),
    "street": ("ADDRESS", lambda v: v.faker(0.2).street_address().replace("\n", ", ")),
    "address": ("ADDRESS", lambda v: v.faker(0.2).address().replace("\n", ", ")),
    "postcode": ("ADDRESS", lambda v: v.faker(0.2).postcode()),
    "org": ("ORG", lambda v: v.faker(0.1).company()),
    "uuid": ("", lambda v: str(UUID(v.hex("32")))),
    "ip": ("", lambda v: v.faker().ipv4_private() if v.chance.random() < 0.6 else v.faker().ipv4()),
    "mac": ("", lambda v: ":".join(v.hex("2") for _ in range(6))),
    "time": ("", lambda v: v.shaped("0#:1# 1#:4# 1#:30 0#:0#:2# 21:5#")),
    "timestamp": ("", lambda v: v.shaped("202#-03-1#T1#:2#:3#Z 202#-11-2#_0#:4#:1#")),
    "version": ("", lambda v: v.shaped("#.# #.#.# #.##.# ##.0#")),
    "money": ("", lambda v: v.shaped("$### ##.## €#,###.## £##.## ####,## ##_000 USD_###")),
    "word": ("", Values.word),
    "coined": ("", Values.coined),
    "product": ("", Values.brand),
    "identifier": ("", Values.identifier),
    "filename": ("", lambda v: f"{v.identifier()}.{v.pick('py js ts txt pdf csv log json md sh')}"),
}

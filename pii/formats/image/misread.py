"""Values that OCR read almost right. No rule knows them, but their pixels would show them whole."""

import re
from collections.abc import Iterator

from stdnum import luhn
from stdnum.iso7064 import mod_97_10

from pii.base.findings import PiiType
from pii.base.segments import Mark

_DIGIT = r"[\dOoDQlIi|ZzSsGbTBgq]"  # or a letter that is taken for one
_START, _END = r"(?<![\w-])", r"(?![\w-])"
_CARD = re.compile(
    rf"{_START}(?<!\d )[2-6SGZ]{_DIGIT}{{3}}"
    rf"(?:(?:[ -]{_DIGIT}{{4}}){{3}}|[ -]{_DIGIT}{{6}}[ -]{_DIGIT}{{5}}){_END}(?! \d{{4}})"
)
_IBAN = re.compile(
    rf"{_START}[A-Z]{{2}}{_DIGIT}{{2}} \w{{4}}(?: (?=\w{{0,3}}\d)\w{{4}}){{2,6}}"
    rf"(?: (?=\w{{0,2}}\d)\w{{1,3}})?{_END}",
    re.ASCII,
)
# Without a check digit, only a letter gives these away.
_GROUPED = {
    PiiType.SSN: re.compile(rf"{_START}{_DIGIT}{{3}}-{_DIGIT}{{2}}-{_DIGIT}{{4}}{_END}"),
    PiiType.PHONE: re.compile(
        rf"{_START}(?:\({_DIGIT}{{3}}\) ?|{_DIGIT}{{3}}[-.]){_DIGIT}{{3}}[-.]{_DIGIT}{{4}}{_END}"
        rf"|\+\d{_DIGIT}{{0,2}}(?:[ -](?={_DIGIT}*\d){_DIGIT}{{2,8}}){{1,5}}{_END}"
    ),
}
_MAIL = re.compile(r"(?<![\w.,+-])\w[\w.,+-]{1,63}[@©®][^\W\d_][\w-]{2,63}(?:[.,][\w-]{2,63}){0,4}")
_WHOLE_MAIL = re.compile(r"[\w.+-]+@[\w.-]+\.\w+")
# `root@server` is a prompt. A name with a dot, or a dot that was lost, shows an address.
_LIKE_MAIL = re.compile(r".*[.,].*|.*(?:com|org|net|edu|gov)")
_MOST_LETTERS = 2
_FEWEST_DIGITS = 7
_YEAR = re.compile(r"(?:19|20)\d\d")


def find(text: str) -> Iterator[Mark]:
    for card in _CARD.finditer(text):
        plain = re.sub("[ -]", "", card[0])
        is_years = len(_YEAR.findall(card[0])) > 2
        if _is_mostly_digits(plain) and not is_years and not luhn.is_valid(plain):
            yield Mark(*card.span(), PiiType.CREDIT_CARD)
    for account in _IBAN.finditer(text):
        plain = account[0].replace(" ", "")
        if any(map(str.isdigit, plain[2:4])) and not mod_97_10.is_valid(plain[4:] + plain[:4]):
            yield Mark(*account.span(), PiiType.BANK_ACCOUNT)
    for type, shape in _GROUPED.items():
        for number in shape.finditer(text):
            if any(map(str.isalpha, number[0])) and _is_mostly_digits(number[0]):
                yield Mark(*number.span(), type)
    for address in _MAIL.finditer(text) if re.search("[@©®]", text) else ():
        if _LIKE_MAIL.fullmatch(address[0]) and not _WHOLE_MAIL.fullmatch(address[0]):
            yield Mark(*address.span(), PiiType.EMAIL)


def _is_mostly_digits(text: str) -> bool:
    letters, digits = sum(map(str.isalpha, text)), sum(map(str.isdigit, text))
    return letters <= _MOST_LETTERS and digits >= _FEWEST_DIGITS

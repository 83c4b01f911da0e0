import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from pii.base.findings import HoldReason
from pii.base.segments import Role, Segment
from pii.detection.recall.catalog import catalog
from pii.detection.recall.running.language import language_hold
from pii.detection.recall.running.scripts import unread_letters

OWN, SIX_LANGUAGES, _, ENGLISH, _ = catalog()
FILLER = "The committee went over the plan and agreed that nothing needs to change. " * 30
GERMAN = "Der Antrag wurde gestern von der Leiterin abgelehnt."
PARAGRAPH = (
    f"{GERMAN} Sie hat uns gebeten, die Unterlagen noch einmal zu prüfen. "
    "Wir werden uns in der nächsten Woche bei Ihnen melden."
)


@pytest.mark.parametrize(
    ("text", "language"),
    [
        (GERMAN, "German"),
        (GERMAN.upper(), "German"),
        ("Vielen Dank für Ihre Bewerbung. Wir melden uns.", "German"),
        ("Merci de contacter Jeanne Dupont avant la fin du mois.", "French"),
        ("Dün Ayşe Yılmaz toplantıya katıldı ve raporu sundu.", "Turkish"),
        ("Вчера Иван Петров подписал договор в Москве.", "Russian"),
        ("来週の月曜日に佐藤さんと大阪の支店を訪問します。", "Japanese"),
        ("昨天王小明参加了会议，并且分发了资料。", "Chinese"),
        ("어제 회의에 김민수 씨가 참석하여 자료를 나눠 주었습니다.", "Korean"),
        ("حضر أحمد علي الاجتماع أمس ووقع العقد", "Arabic"),
        ("कल राहुल शर्मा ने बैठक में भाग लिया था।", "Hindi"),
    ],
)
def test_uncovered_prose_is_held(text, language):
    hold = language_hold([Segment(text)], ENGLISH)
    assert hold.reason is HoldReason.LANGUAGE
    assert language in hold.detail


def test_a_paragraph_in_a_long_text_is_held_at_its_place():
    hold = language_hold([Segment(FILLER), Segment(f"See below.\n\n{PARAGRAPH}")], ENGLISH)
    assert hold.segment == 1
    assert hold.start < 20 < hold.end


def test_one_message_of_a_long_conversation_is_no_stray_quotation():
    answer = Segment(FILLER, hint="text")
    assert language_hold([answer, Segment(GERMAN, hint="text"), answer], ENGLISH).segment == 1
    assert language_hold([Segment(f'"{GERMAN}" {FILLER}', hint="text")], ENGLISH) is None


@pytest.mark.parametrize(
    "text",
    [
        "He said c'est la vie and left.",
        f'{FILLER} The sign read "{GERMAN}" {FILLER}',
        "We met 山田花子 yesterday at the office.",
        "José María de la Cruz\nNguyễn Văn An\nAyşe Yılmaz\nИван Петров\n" * 9,
        "山田花子、佐藤太郎、鈴木一郎、王小明",
        "Avenida de los Insurgentes Sur 1602, Ciudad de México",
        "sudo apt-get install libxml2 libssl zlib\nls usr bin etc var tmp opt srv mnt",
        "lol wut r u doin tmrw bruh idk man",
    ],
)
def test_stray_words_names_and_code_are_not_held(text):
    assert language_hold([Segment(text)], ENGLISH) is None


def test_the_hold_names_a_backend_that_covers_the_language():
    assert OWN.name in language_hold([Segment(GERMAN)], ENGLISH).detail
    georgian = [Segment("გუშინ ჩვენმა უფროსმა ახალ ხელშეკრულებას ხელი მოაწერა.")]
    assert "PII_RECALL=llm" in language_hold(georgian, OWN).detail


def unread(text, model):
    return [text[f.start : f.end] for f in unread_letters([Segment(text)], model)]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("We met 山田花子 and Иван Петров, then 김.", ["山田花子", "Иван Петров", "김"]),
        ("Ask राहुल or ユーリー😀", ["राहुल", "ユーリー"]),
        ("José Nguyễn took 5 μg at α = 0.05 → “fine” ✓ 𝐀 ª", []),
    ],
)
def test_letters_of_a_script_that_is_not_covered_are_found(text, words):
    assert unread(text, ENGLISH) == words


def test_such_letters_are_found_in_data_too():
    assert list(unread_letters([Segment("users={ნინო:1}", role=Role.DATA)], OWN))


@given(st.text("aZé 1.,\nжЯ山あ한ნ", max_size=30))
def test_exactly_the_uncovered_letters_are_found(text):
    assert "".join(unread(text, OWN)).replace(" ", "") == re.sub("[^ნ]", "", text)
    assert "".join(unread(text, ENGLISH)).replace(" ", "") == re.sub("[aZé 1.,\n]", "", text)


def test_covered_prose_and_data_are_not_held():
    assert language_hold([Segment(PARAGRAPH)], SIX_LANGUAGES) is None
    assert language_hold([Segment(GERMAN)], replace(ENGLISH, languages=("multilingual",))) is None
    assert language_hold([Segment(GERMAN, role=Role.DATA)], ENGLISH) is None

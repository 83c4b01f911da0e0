"""The parts of `make model` that decide what the model is taught."""

import gzip
import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from model import public
from model.batches import WINDOW, passages, windows
from model.examples import LABELS, Example, joined, labelled, recased
from model.generator import Generator
from model.grammar import parse
from model.open_kinds import OpenKinds

from pii.detection.recall.catalog import installed_model
from pii.detection.recall.checkpoint import tokenizer_folder
from pii.detection.recall.pieces import LinePieces
from tests.support.generated import languages
from tests.support.models import own_model


def values(example):
    return [(min(x.kinds), example.text[x.start : x.end]) for x in example.labels]


def generator(code="en", seed=1):
    return Generator(code, languages(), random.Random(seed), {})


@pytest.fixture(scope="module")
def cut():
    return LinePieces(tokenizer_folder(installed_model(own_model()).folder))


@pytest.mark.parametrize("code", sorted(languages()))
def test_every_template_can_be_filled_and_none_is_both_trained_and_kept_out(code):
    language, filler = languages()[code], generator(code)
    kept_out = language.for_tuning + language.for_measuring
    assert not [template for template in kept_out if template in language.trained]
    for template in language.trained + kept_out:
        example = filler.text(template)
        assert all(0 <= x.start < x.end <= len(example.text) for x in example.labels)
        assert "{{" not in example.text


def test_a_seed_gives_the_same_text_and_a_number_the_same_person():
    template = parse("{{first#1}} {{Hi|Hi}} {{ORG:{{last#1}} Ltd}} {{first#1}} {{n:7-7}}")
    example = generator().text(template)
    assert example == generator().text(template) != generator(seed=2).text(template)
    (_, first), (kind, firm), (_, again) = values(example)
    assert (example.text, again, kind) == (f"{first} Hi {firm} {first} 7", first, "ORG")


@given(st.lists(st.text("aİß Zж.\n", min_size=1, max_size=40), max_size=30), st.integers(0, 999))
def test_labels_stay_on_their_words_when_text_is_cut_and_recased(parts, seed):
    chance = random.Random(seed)
    whole = joined(x for part in parts for x in (part, labelled("PERSON", "Ines Vogt")))
    pieces = [recased(passage, chance) for passage in passages(whole, chance)]
    found = [text.lower() for piece in pieces for _, text in values(piece)]
    assert found == ["ines vogt"] * len(parts)


def test_documents_for_measuring_and_tuning_are_not_trained_on(tmp_path):
    lines = "".join(json.dumps({"text": str(n), "spans": []}) + "\n" for n in range(24)).encode()
    court, *_, chinese = public.SOURCES
    for source, data in ((court, lines), (chinese, gzip.compress(lines))):
        (tmp_path / source.file).parent.mkdir()
        (tmp_path / source.file).write_bytes(data)

    def left_out(source):
        return set(range(24)) - {int(x.text) for x in public.read(tmp_path, source)}

    assert left_out(court) == {*range(3, 24, 4), 1, 13}
    assert left_out(chinese) == {1, 13}


@pytest.mark.model
def test_a_kind_that_a_source_does_not_label_is_no_mistake_where_it_could_stand(cut):
    def right_for(word, unlabelled):
        example = Example("the table and asthma", (), frozenset(unlabelled))
        (window,) = windows(example, cut, OpenKinds(["asthma"]))
        at = example.text.index(word)
        piece = next(n for n, (_, end) in enumerate(cut(example.text).offsets) if end > at)
        return {label for label, right in zip(LABELS, window.right[piece], strict=True) if right}

    assert right_for("asthma", ["MEDICAL"]) == {"O", "B-MEDICAL", "I-MEDICAL"}
    assert right_for("asthma", []) == right_for("table", ["MEDICAL"]) == {"O"}


@pytest.mark.model
def test_a_long_text_is_trained_on_whole(cut):
    example = Example("line one\n" * 200)
    rows = list(windows(example, cut, OpenKinds([])))
    assert [id for row in rows for id in row.ids] == cut(example.text).ids
    assert max(len(row.ids) for row in rows) <= WINDOW

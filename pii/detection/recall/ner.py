"""Reading with a Hugging Face token-classification model."""

import re
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pii.base.errors import RecallError
from pii.base.findings import PiiType
from pii.detection.recall.checkpoint import read_config
from pii.detection.recall.grounding import UNSPACED
from pii.detection.recall.labels import label_type, opens_span
from pii.detection.recall.reader import Span, batches, windows
from pii.detection.recall.recasing import Recaser
from pii.detection.recall.taggers import Scores, Tagger, float_tagger, int8_tagger
from pii.detection.recall.words import is_ordinary, is_proper

_LONGEST_WINDOW = 256  # tokens; attention makes longer ones slower for each token
_OVERLAP = 24
_BATCH = 320
_TYPES = list(PiiType)
_INSIDE_WORD = re.compile(rf"(?<=[^\W_{UNSPACED}])[^\W_{UNSPACED}]")
# A name of no particular type is mostly a nationality or a product, unless the word is unknown.
_MISC_IF_UNKNOWN = 0.25
# How much the second look counts, for a name that the dictionary has and for any other word.
_RECASED_KNOWN, _RECASED_UNKNOWN = 0.6, 0.35


class _Window(NamedTuple):
    text: int
    first: int  # of the text's tokens
    ids: list[int]


class NerReader:
    def __init__(self, folder: Path, floor: float, *, int8: bool) -> None:
        config = read_config(folder / "config.json")
        by_id = config.get("id2label", {})
        labels = [by_id[str(number)] for number in range(len(by_id))]
        if "O" not in labels:
            raise RecallError(f"{folder} is not a model that labels names in text.")
        self._floor = floor
        # Multiplying a word's label probabilities by this sums them for each type.
        self._to_types = np.array([[label_type(x) is type for type in _TYPES] for x in labels], "f")
        self._opening = np.array([opens_span(label) for label in labels], "f")
        self._misc = np.array([label.endswith("MISC") for label in labels], "f")
        self._tagger: Tagger = int8_tagger(folder) if int8 else float_tagger(folder)
        self._tagger.tokenizer.no_truncation()
        self._tagger.tokenizer.no_padding()
        self._recaser = Recaser(self._tagger.tokenizer)
        self._before, self._after = self._special_ids()
        self._window = min(_LONGEST_WINDOW, config.get("max_position_embeddings", 512) - 4)

    def read(self, texts: Sequence[str], pulse: Callable[[float], None]) -> list[list[Span]]:
        looks = [
            (number, offset, sentence)
            for number, text in enumerate(texts)
            for offset, sentence in self._recaser.sentences(text)
        ]
        spans = self._spans([*texts, *(sentence for _, _, sentence in looks)], pulse)
        for (number, offset, sentence), found in zip(looks, spans[len(texts) :], strict=True):
            opinions = _second_opinion(texts[number], offset, sentence, found)
            spans[number] += (span for span in opinions if span.score >= self._floor)
        return spans[: len(texts)]

    def _spans(self, texts: Sequence[str], pulse: Callable[[float], None]) -> list[list[Span]]:
        encodings = [
            self._tagger.tokenizer.encode(text, add_special_tokens=False) for text in texts
        ]
        planned = [
            _Window(number, start, encoding.ids[start:end])
            for number, encoding in enumerate(encodings)
            for start, end in windows([1] * len(encoding), self._window, _OVERLAP)
        ]
        scores = [np.zeros((len(encoding), len(self._opening)), "f") for encoding in encodings]
        for window, result in zip(planned, self._run(planned, pulse), strict=True):
            # Each half of an overlap is taken from the window in which it has more context.
            skip = _OVERLAP // 2 if window.first else 0
            scores[window.text][window.first + skip : window.first + len(result)] = result[skip:]
        return [
            self._words(text, encoding.offsets, probabilities)
            for text, encoding, probabilities in zip(texts, encodings, scores, strict=True)
        ]

    def _run(self, planned: list[_Window], pulse: Callable[[float], None]) -> list[Scores]:
        lengths = [len(window.ids) for window in planned]
        results: dict[int, Scores] = {}
        total, done = sum(lengths), 0
        pool = ThreadPoolExecutor(self._tagger.workers)
        try:
            jobs = [
                (batch, pool.submit(self._probabilities, [planned[index].ids for index in batch]))
                for batch in batches(lengths, _BATCH, padded=False)
            ]
            for batch, job in jobs:
                pulse(done / total)
                while not wait([job], timeout=0.25).done:
                    pulse(done / total)
                results.update(zip(batch, job.result(), strict=True))
                done += len(batch) * lengths[batch[0]]
        finally:
            pool.shutdown(cancel_futures=True)
        return [results[index] for index in range(len(planned))]

    def _probabilities(self, rows: list[list[int]]) -> Scores:
        ids = np.array([self._before + row + self._after for row in rows], np.int64)
        logits = self._tagger.logits(ids)[:, len(self._before) : ids.shape[1] - len(self._after)]
        if not np.isfinite(logits).all():
            raise RecallError("The model gave scores that are not numbers. Install it again.")
        raised = np.exp(logits - logits.max(axis=-1, keepdims=True))
        return np.asarray(raised / raised.sum(axis=-1, keepdims=True))

    def _special_ids(self) -> tuple[list[int], list[int]]:
        """What the tokenizer puts before and after a text."""
        sample = self._tagger.tokenizer.encode("a")
        plain = [at for at, special in enumerate(sample.special_tokens_mask) if not special]
        return sample.ids[: plain[0]], sample.ids[plain[-1] + 1 :]

    def _words(self, text: str, offsets: list[tuple[int, int]], scores: Scores) -> list[Span]:
        """A word that is a name of some type counts, even if the model cannot tell which."""
        by_type = scores @ self._to_types
        named, misc = by_type.sum(axis=1).tolist(), (scores @ self._misc).tolist()
        spans = []
        for first, last in _word_ranges(text, offsets):
            start, end = offsets[first][0], offsets[last - 1][1]
            start += text[start].isspace()
            # Models are trained on a word's first piece, but its others tell something too.
            score = (named[first] + sum(named[first:last]) / (last - first)) / 2
            if misc[first] >= self._floor and _is_unknown(text[start:end]):
                score += _MISC_IF_UNKNOWN * misc[first]
            if score >= self._floor:
                type = _TYPES[int(by_type[first].argmax())]
                opens = float(scores[first] @ self._opening) > 0.5
                spans.append(Span(start, end, type, round(min(score, 1.0), 3), opens))
        return spans


def _second_opinion(text: str, offset: int, recased: str, spans: list[Span]) -> Iterator[Span]:
    """We put the capitals there ourselves, so they count only where the model is quite sure."""
    for span in spans:
        start, end = span.start + offset, span.end + offset
        word = recased[span.start : span.end]
        if word != text[start:end] or not span.opens:
            trust = _RECASED_KNOWN if is_proper(word) else _RECASED_UNKNOWN
            yield Span(start, end, span.type, round(trust * span.score**8, 3), span.opens)


def _is_unknown(word: str) -> bool:
    return word.istitle() and word.isalpha() and not (is_ordinary(word) or is_proper(word))


def _word_ranges(text: str, offsets: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Ranges of tokens that make one word. Tokenizers disagree on words, so the text decides."""
    starts = [
        at
        for at, (start, end) in enumerate(offsets)
        if start < end and (at == 0 or not _INSIDE_WORD.match(text, start))
    ]
    return list(zip(starts, [*starts[1:], len(offsets)], strict=False))

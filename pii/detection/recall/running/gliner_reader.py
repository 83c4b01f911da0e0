"""This reader uses a GLiNER checkpoint through the gliner package."""

import re
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from pii.base.errors import RecallError
from pii.base.findings import PiiType
from pii.base.scripts import UNSPACED
from pii.detection.recall.passages import ProposedSpan
from pii.detection.recall.running.reader import batches, windows
from pii.detection.recall.running.taggers import quiet_transformers

_LONGEST_WINDOW = 384  # subwords, the labels included
_BATCH = 768
# The package's own words, except that each character of an unspaced script is one, so that a
# name can be its own span, and that no word can fill a window.
_PART = rf"[^\W{UNSPACED}]{{1,40}}"
_WORD = re.compile(rf"{_PART}(?:-{_PART}){{0,3}}|\S")


class _Window(NamedTuple):
    text: int
    start: int
    end: int
    cost: int


class GlinerReader:
    def __init__(self, folder: Path, floor: float, labels: Mapping[str, PiiType]) -> None:
        self._labels = labels
        self._floor = floor
        self._model = _load(folder)
        self._model.data_processor.words_splitter = _split
        self._tokenizer = self._model.data_processor.transformer_tokenizer
        self._prompt = sum(self._costs(list(labels))) + len(labels) + 3
        self._budget = min(_LONGEST_WINDOW, self._tokenizer.model_max_length) - self._prompt
        # The package cuts a text off by words as well. Counting none as cheaper than this keeps
        # a window within both limits.
        self._least_cost = -(-self._budget // self._model.config.max_len)
        if self._budget < 2 * self._model.config.max_width:
            raise RecallError(f"The model in {folder} reads too few words at a time.")

    def read(
        self, texts: Sequence[str], pulse: Callable[[float], None]
    ) -> list[list[ProposedSpan]]:
        planned = [window for at, text in enumerate(texts) for window in self._windows(at, text)]
        lengths = [window.cost + self._prompt for window in planned]
        spans: list[list[ProposedSpan]] = [[] for _ in texts]
        total, done = sum(lengths), 0
        for indexes in batches(lengths, _BATCH, padded=True):
            pulse(done / total)
            batch = [planned[index] for index in indexes]
            results = self._model.inference(
                [texts[window.text][window.start : window.end] for window in batch],
                list(self._labels),
                threshold=self._floor,
                multi_label=True,  # so that a type which is switched off hides no other
                batch_size=len(batch),
            )
            for window, entities in zip(batch, results, strict=True):
                spans[window.text] += (self._span(entity, window.start) for entity in entities)
            done += sum(lengths[index] for index in indexes)
        return [sorted(found, key=lambda span: (span.start, -span.score)) for found in spans]

    def _span(self, entity: dict[str, Any], shift: int) -> ProposedSpan:
        type, score = self._labels[entity["label"]], round(float(entity["score"]), 3)
        return ProposedSpan(entity["start"] + shift, entity["end"] + shift, type, score)

    def _windows(self, number: int, text: str) -> Iterator[_Window]:
        words = list(_WORD.finditer(text))
        if not words:
            return
        costs = [max(cost, self._least_cost) for cost in self._costs([word[0] for word in words])]
        for first, last in windows(costs, self._budget, 2 * self._model.config.max_width):
            yield _Window(
                number, words[first].start(), words[last - 1].end(), sum(costs[first:last])
            )

    def _costs(self, words: list[str]) -> list[int]:
        encoded = self._tokenizer(words, is_split_into_words=True, add_special_tokens=False)
        costs = [0] * len(words)
        for word in encoded.word_ids():
            costs[word] += 1
        return costs


def _split(text: str) -> Iterator[tuple[str, int, int]]:
    return ((word[0], word.start(), word.end()) for word in _WORD.finditer(text))


def _load(folder: Path) -> Any:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # the package's deprecations are not the user's business
        from gliner import GLiNER

        quiet_transformers()
        options = {"local_files_only": True, "low_cpu_mem_usage": True}
        try:
            # Unless it is strict, the package fills missing weights with random numbers.
            return GLiNER.from_pretrained(str(folder), strict=True, **options)
        except RuntimeError as error:
            if "Missing key" in str(error):
                raise RecallError(f"{folder} lacks some of the model's weights.") from None
            if "Unexpected key" not in str(error):
                raise
        return GLiNER.from_pretrained(str(folder), **options)  # spare weights do no harm

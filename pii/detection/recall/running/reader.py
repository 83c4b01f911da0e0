"""Every reader takes texts and proposes scored spans. They share the windowing and batching
here."""

from collections.abc import Callable, Iterator, Sequence
from typing import Protocol

from pii.detection.recall.passages import ProposedSpan


class Reader(Protocol):
    def read(
        self, texts: Sequence[str], pulse: Callable[[float], None]
    ) -> list[list[ProposedSpan]]:
        """Each text's spans, whatever the other texts are. No text is cut off, however long."""


def windows(costs: Sequence[int], budget: int, overlap: int) -> Iterator[tuple[int, int]]:
    """Ranges that cover all the words, each within the budget, sharing `overlap` words."""
    start = 0
    while start < len(costs):
        end, spent = start + 1, costs[start]
        while end < len(costs) and spent + costs[end] <= budget:
            spent += costs[end]
            end += 1
        yield start, end
        if end == len(costs):
            return
        start = max(end - overlap, (start + end + 1) // 2)


def batches(lengths: Sequence[int], budget: int, *, padded: bool) -> Iterator[list[int]]:
    """Indexes, longest first, in batches of about `budget` tokens and of (nearly) one length."""
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lambda index: -lengths[index]):
        if batch:
            longest = lengths[batch[0]]
            if longest * (len(batch) + 1) > budget or not (padded or lengths[index] == longest):
                yield batch
                batch = []
        batch.append(index)
    if batch:
        yield batch

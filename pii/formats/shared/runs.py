"""A file may store one text in pieces, such as runs of formatting. They are read as one here."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate

from pii.base.segments import Replacement


def spread(
    pieces: Sequence[str], replacements: Sequence[Replacement]
) -> Iterator[tuple[int, Replacement]]:
    """Replacements in the joined pieces, as replacements in single ones, with their index.

    The token goes to the first piece that has more than space to give up, and so takes that
    piece's formatting. Tabs and line breaks are often markup, which could not hold it.
    """
    if not replacements:
        return
    starts = [0, *accumulate(map(len, pieces))]
    for replacement in replacements:
        token = replacement.token
        index = bisect_right(starts, replacement.start) - 1
        while index < len(pieces) and starts[index] < replacement.end:
            start = max(replacement.start - starts[index], 0)
            end = min(replacement.end, starts[index + 1]) - starts[index]
            is_last = starts[index + 1] >= replacement.end
            if is_last or pieces[index][start:end].strip():
                yield index, Replacement(start, end, token)
                token = ""
            elif end > start:
                yield index, Replacement(start, end, "")
            index += 1


def merged(replacements: Iterable[Replacement]) -> list[Replacement]:
    """In order, and overlapping ones as one: two segments may show the same piece."""
    result: list[Replacement] = []
    for new in sorted(replacements, key=lambda r: (r.start, -r.end)):
        if result and new.start < result[-1].end:
            old = result[-1]
            result[-1] = Replacement(old.start, max(old.end, new.end), old.token or new.token)
        else:
            result.append(new)
    return result


def bare(replacements: Iterable[Replacement]) -> list[Replacement]:
    """With tokens that have no brackets, for names and addresses that cannot hold any."""
    return [Replacement(r.start, r.end, r.token.strip("[]<>")) for r in replacements]

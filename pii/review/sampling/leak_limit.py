"""These functions say how many items leak at most, given how many leaked in a sample.

The figure is the exact one-sided confidence limit of the hypergeometric distribution.
"""

from bisect import bisect_left
from collections.abc import Callable
from fractions import Fraction
from math import ceil, comb


def most_leaking(population: int, read: int, leaks: int, confidence: float) -> int:
    """The most leaking items that the population may hold, given what a random sample showed."""
    most = population - (read - leaks)
    return _first(lambda n: _is_ruled_out(population, n, read, leaks, confidence), leaks, most) - 1


def size_for_target(population: int, target: float, confidence: float) -> int:
    """The fewest items to read which, if none leaks, show that less than `target` of all do."""
    too_many = ceil(Fraction(str(target)) * population)
    return _first(lambda n: _is_ruled_out(population, too_many, n, 0, confidence), 1, population)


def _is_ruled_out(population: int, leaking: int, read: int, found: int, confidence: float) -> bool:
    """Whether finding so few would have been too unlikely. Whole numbers keep this exact."""
    # The two play the same part in the distribution, and the smaller makes smaller numbers.
    few, many = sorted((leaking, read))
    ways = sum(comb(many, n) * comb(population - many, few - n) for n in range(min(found, few) + 1))
    return ways <= (1 - Fraction(str(confidence))) * comb(population, few)


def _first(holds: Callable[[int], bool], low: int, high: int) -> int:
    """The least number from `low` for which it holds, or `high + 1`. Small ones cost less."""
    stop = low + 1
    while stop <= high and not holds(stop):
        low, stop = stop + 1, stop * 2
    return low + bisect_left(range(low, min(stop, high) + 1), True, key=holds)

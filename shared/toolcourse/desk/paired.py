"""How much better one agent is than another, when both were given the same tasks."""

from collections import Counter
from collections.abc import Sequence
from math import sqrt

from toolcourse.experiments import wilson_interval


def paired_interval(before: Sequence[bool], after: Sequence[bool]) -> tuple[float, float]:
    """The 95% interval for the gain in pass rate, by Newcombe's method for paired results.

    It joins the two Wilson intervals, allowing for tasks that are hard or easy for both agents.
    """
    pairs, size = Counter(zip(before, after, strict=True)), len(before)
    old, new = sum(before), sum(after)
    agreement = pairs[True, True] * pairs[False, False] - pairs[True, False] * pairs[False, True]
    corrected = max(agreement - size / 2, 0) if agreement > 0 else agreement
    correlation = corrected and corrected / sqrt(old * (size - old) * new * (size - new))

    def joined(a: float, b: float) -> float:
        return sqrt(max(a * a + b * b - 2 * correlation * a * b, 0))

    old_low, old_high = wilson_interval(old, size)
    new_low, new_high = wilson_interval(new, size)
    gain = (new - old) / size
    return (
        gain - joined(new / size - new_low, old_high - old / size),
        gain + joined(new_high - new / size, old / size - old_low),
    )

"""A confusion matrix: what should have been chosen, against what was."""

from collections import Counter
from collections.abc import Iterable

from toolcourse.display.view import INK, canvas, clip, picture

RIGHT, WRONG, EMPTY = "#90b8e0", "#f6ad8a", "#f7fafc"


def show_confusion(pairs: Iterable[tuple[str, str]], title: str = "") -> None:
    """Count (expected, chosen) pairs in a grid. Everything off the diagonal is a mistake."""
    counts = Counter(pairs)
    rows = list(dict.fromkeys(expected for expected, _ in counts))
    columns = list(dict.fromkeys([*rows, *(chosen for _, chosen in counts)]))
    axes = canvas(1.3 + 0.45 * len(rows), title)
    text = [title or "Expected against chosen"]
    for y, expected in enumerate(rows):
        for x, chosen in enumerate(columns):
            count = counts[expected, chosen]
            colour = (RIGHT if expected == chosen else WRONG) if count else EMPTY
            axes.barh(y, 0.96, left=x - 0.48, height=0.92, color=colour)
            axes.text(x, y, str(count or ""), ha="center", va="center", color=INK)
        found = (f"{c} {counts[expected, c]}" for c in columns if counts[expected, c])
        text.append(f"expected {expected}: {', '.join(found)}")
    axes.set_xticks(range(len(columns)), [clip(name, 18) for name in columns], fontsize=9)
    axes.set_yticks(range(len(rows)), [clip(name, 24) for name in rows], fontsize=9)
    axes.set(xlabel="chosen", ylabel="expected")
    axes.invert_yaxis()
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)
    picture(axes, "\n".join(text)).display()

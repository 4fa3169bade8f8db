"""Charts of scores, of growth and of time."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import cycle
from typing import Any

from toolcourse.display.view import BLUE, GREEN, GREY, INK, ORANGE, RED, canvas, clip, picture
from toolcourse.experiments import wilson_interval


def show_scores(scores: Mapping[str, Sequence[bool]], model: str, title: str = "") -> None:
    """Chart each approach's share of successes, with its 95% interval and sample size."""
    heading = f"{title} ({model})" if title else model
    axes = canvas(1.05 + 0.42 * len(scores), heading)
    text = [heading]
    for y, (name, results) in enumerate(scores.items()):
        wins, size = sum(map(bool, results)), len(results)
        low, high = wilson_interval(wins, size)
        axes.barh(y, wins / size if size else 0, height=0.6, color="#90b8e0")
        axes.plot([low, high], [y, y], color=INK, marker="|", markersize=9, linewidth=1.2)
        axes.text(1.03, y, f"{wins} of {size}", va="center")
        text.append(f"{name}: {wins} of {size} (95% interval {low:.0%} to {high:.0%})")
    axes.set_yticks(range(len(scores)), [str(name) for name in scores])
    axes.set_xticks([0, 0.25, 0.5, 0.75, 1], ["0%", "25%", "50%", "75%", "100%"])
    axes.set(xlim=(0, 1.01), ylim=(len(scores) - 0.5, -0.51))
    axes.set_xlabel("Bar: the share observed. Line: its 95% interval.", color=GREY, fontsize=9)
    picture(axes, "\n".join(text)).display()


def show_lines(series: Mapping[str, Sequence[float]], x: str, y: str, title: str = "") -> None:
    """Chart each list of numbers against 1, 2, 3 and so on. `x` and `y` name the axes."""
    axes = canvas(3.2, title)
    styles = cycle(zip((BLUE, ORANGE, GREEN, RED, GREY), "os^Dv", strict=True))
    for (name, values), (colour, marker) in zip(series.items(), styles, strict=False):
        axes.plot(range(1, len(values) + 1), values, color=colour, marker=marker, label=name)
    axes.set(xlabel=x, ylabel=y, ylim=(0, None))
    axes.locator_params(axis="x", integer=True)
    axes.legend(frameon=False)
    text = [f"{name}: {', '.join(f'{v:g}' for v in values)}" for name, values in series.items()]
    picture(axes, "\n".join([title or f"{y} by {x}", *text])).display()


def show_timeline(runs: Mapping[str, Iterable[Any]], title: str = "") -> None:
    """Draw when calls ran. Each is one of `run.calls`, or a (label, start, end) in seconds."""
    rows = [
        (name, colour, span)
        for (name, calls), colour in zip(runs.items(), cycle((BLUE, ORANGE, GREEN)), strict=False)
        for span in _from_zero([_span(call) for call in calls])
    ]
    axes = canvas(1.2 + 0.3 * len(rows), title)
    bars = {}
    for y, (name, colour, (_, start, end)) in enumerate(rows):
        bars[name] = axes.barh(y, end - start, left=start, height=0.6, color=colour, ec=colour)
    axes.set_yticks(range(len(rows)), [clip(span[0], 40) for _, _, span in rows], fontsize=9)
    axes.invert_yaxis()
    axes.set_xlabel("seconds")
    if len(bars) > 1:
        axes.legend(
            bars.values(), bars.keys(), frameon=False, loc="upper left", bbox_to_anchor=(1, 1)
        )
    text = [
        f"{name}: {label}, {start:.1f} s to {end:.1f} s" for name, _, (label, start, end) in rows
    ]
    picture(axes, "\n".join([title or "Timeline", *text])).display()


Span = tuple[str, float, float]


def _span(call: Any) -> Span:
    if isinstance(call, tuple):
        return call
    label = f"{call.name}({', '.join(map(str, call.arguments.values()))})"
    return label, call.started, call.started + call.seconds


def _from_zero(spans: list[Span]) -> list[Span]:
    first = min((start for _, start, _ in spans), default=0.0)
    return [(label, start - first, end - first) for label, start, end in spans]

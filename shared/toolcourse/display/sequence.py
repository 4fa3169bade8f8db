"""A conversation as a sequence diagram: who sends what to whom."""

from collections.abc import Iterator
from typing import Any

from toolcourse.display.conversation import lines
from toolcourse.display.view import BLUE, GREEN, GREY, INK, ORANGE, canvas, clip, picture

TOOLS, PROGRAM, MODEL = 0, 1, 2
LANES = ("your tools", "your program", "the model")
COLOURS = {"user": BLUE, "assistant": ORANGE, "tool": GREEN}
MOST_ARROWS = 40


def show_sequence(messages: Any) -> None:
    """Draw messages, or a run, as arrows between the tools, your program and the model."""
    arrows = list(_arrows(getattr(messages, "messages", messages)))
    title = f"The first {MOST_ARROWS} of {len(arrows)} steps" if len(arrows) > MOST_ARROWS else ""
    arrows = arrows[:MOST_ARROWS]
    axes = canvas(0.7 + 0.36 * len(arrows), title)
    axes.set(xlim=(-0.17, 2.17), ylim=(len(arrows) + 0.5, -0.5))
    axes.axis("off")
    for x, name in enumerate(LANES):
        axes.plot([x, x], [0, len(arrows) + 0.4], color=GREY, linewidth=1)
        box = {"boxstyle": "round,pad=0.4", "facecolor": "#edf2f7", "edgecolor": GREY}
        axes.text(x, 0, name, ha="center", va="center", color=INK, bbox=box)
    for y, (start, end, role, text) in enumerate(arrows, start=1):
        colour = COLOURS.get(role, GREY)
        style = {"arrowstyle": "-|>", "color": colour, "shrinkA": 0, "shrinkB": 0}
        axes.annotate("", (end, y + 0.2), (start, y + 0.2), arrowprops=style)
        label = clip(" ".join(text.split()), 48)
        axes.text((start + end) / 2, y + 0.02, label, ha="center", fontsize=8.5, color=colour)
    steps = (f"{LANES[start]} -> {LANES[end]}: {clip(text, 80)}" for start, end, _, text in arrows)
    picture(axes, "\n".join(["Sequence diagram", *steps])).display()


def _arrows(messages: Any) -> Iterator[tuple[int, int, str, str]]:
    called: dict[str, str] = {}
    results = 0  # Those that have not yet gone back to the model.
    for line in lines(messages):
        if line.role == "tool":
            yield PROGRAM, TOOLS, "tool", "run " + called.get(line.call_id, "an unknown call")
            yield TOOLS, PROGRAM, "tool", line.text
            results += 1
        elif line.role == "assistant":
            if results:
                sent = "the result" if results == 1 else f"{results} results"
                yield PROGRAM, MODEL, "user", f"everything so far, and {sent}"
                results = 0
            called[line.call_id] = line.text
            yield MODEL, PROGRAM, "assistant", ("call " if line.is_call else "") + line.text
        elif line.role == "user":
            yield PROGRAM, MODEL, "user", line.text

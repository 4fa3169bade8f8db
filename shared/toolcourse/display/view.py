"""What every view is: HTML or an image for the page, and text for tests and terminals."""

import base64
import io
import warnings
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from toolcourse.display.lettering import CHINESE, FONT_SIZE, LINE_HEIGHT, chinese_font, wrap

if TYPE_CHECKING:
    from matplotlib.axes import Axes

BLUE, ORANGE, GREEN, RED, GREY, INK = (
    "#2b6cb0",
    "#c05621",
    "#2f855a",
    "#c53030",
    "#718096",
    "#1a202c",
)
WIDTH = 5.8  # Inches, or 557 pixels: a half-width window hardly has to shrink it.
# In English, since it is drawn only where Chinese cannot be.
NO_CHINESE_FONT = (
    "Boxes stand for Chinese text. Install the font Noto Sans CJK, then restart the kernel."
)


@dataclass(frozen=True, repr=False)
class NotebookView:
    text: str
    html: str = ""
    png: bytes = b""

    def __repr__(self) -> str:
        return self.text

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, str], dict[str, Any]]:
        if not self.png:
            return {"text/html": self.html}, {}
        width = int.from_bytes(self.png[16:20]) // 2  # Drawn at double size, for sharp screens.
        about = {"alt": self.text, "width": width}
        return {"image/png": base64.b64encode(self.png).decode()}, {"image/png": about}

    def display(self) -> None:
        from IPython.display import display

        display(self)  # type: ignore[no-untyped-call]


def canvas(height: float, title: str = "") -> "Axes":
    """Axes on a white figure, which is legible in light and dark themes."""
    from matplotlib.figure import Figure

    heading = wrap(title, WIDTH - 0.3, FONT_SIZE + 1)
    size = (WIDTH, height + LINE_HEIGHT * heading.count("\n"))
    figure = Figure(figsize=size, facecolor="white", layout="constrained")
    if title:
        figure.suptitle(heading, x=0.01, ha="left", fontsize=FONT_SIZE + 1)
    axes = figure.add_subplot()
    axes.spines[["top", "right"]].set_visible(False)
    axes.tick_params(labelsize=FONT_SIZE)
    return axes


def picture(axes: "Axes", text: str) -> NotebookView:
    """Finish a drawing. `text` says what it shows, and is also its alt text."""
    from matplotlib.text import Text

    figure = axes.get_figure(root=True)
    assert figure is not None
    written = "".join(label.get_text() for label in figure.findobj(Text))
    fonts = ["DejaVu Sans"]
    if CHINESE.search(written):
        if font := chinese_font():
            fonts.append(font)
        else:
            figure.supxlabel(wrap(NO_CHINESE_FONT, WIDTH - 0.3), color=RED, fontsize=FONT_SIZE)
    for label in figure.findobj(Text):
        size = max(FONT_SIZE, float(label.get_fontsize()))
        # A price in dollars is not a formula.
        label.set(fontfamily=fonts, fontsize=size, parse_math=False)
    image = io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # An emoji, or what the note above explains.
        figure.savefig(image, format="png", dpi=192, metadata={"Software": None})
    return NotebookView(text, png=image.getvalue())

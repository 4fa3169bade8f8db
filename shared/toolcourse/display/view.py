"""What every view is: HTML or an image for the page, and text for tests and terminals."""

import base64
import io
import logging
import warnings
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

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
WIDTH = 7.5  # Inches. It fits a notebook column without being scaled.
CHINESE_FONTS = ("Noto Sans CJK SC", "Noto Sans CJK JP", "Microsoft YaHei", "PingFang SC")


@dataclass(frozen=True, repr=False)
class View:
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
    # On its first run matplotlib logs that it is listing fonts, which would land in a cell.
    logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)
    from matplotlib.figure import Figure

    axes = Figure(figsize=(WIDTH, height), facecolor="white", layout="constrained").add_subplot()
    axes.spines[["top", "right"]].set_visible(False)
    axes.set_title(title, loc="left", fontsize=11)
    return axes


def picture(axes: "Axes", text: str) -> View:
    """Finish a drawing. `text` says what it shows, and is also its alt text."""
    from matplotlib.font_manager import fontManager
    from matplotlib.text import Text

    installed = {font.name for font in fontManager.ttflist}
    fonts = ["DejaVu Sans", *(name for name in CHINESE_FONTS if name in installed)]
    figure = axes.get_figure(root=True)
    assert figure is not None
    for label in figure.findobj(Text):
        label.set(fontfamily=fonts, parse_math=False)  # A price in dollars is not a formula.
    image = io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")
        figure.savefig(image, format="png", dpi=180, metadata={"Software": None})
    return View(text, png=image.getvalue())


def clip(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 1] + "…"

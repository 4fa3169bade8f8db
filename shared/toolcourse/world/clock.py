"""The course clock."""

from datetime import datetime

RECORDED_AT = datetime(2027, 3, 15, 9, 30)


def now() -> datetime:
    """The real time with a live model; otherwise a fixed one, so that requests match recordings."""
    from toolcourse.models import is_live  # Here, so that the MCP server starts without `openai`.

    return datetime.now() if is_live() else RECORDED_AT


def get_current_time() -> str:
    """Get the current date and time."""
    return now().strftime("%A %Y-%m-%d %H:%M")

"""Exercise checks. `check` is the way in; each lesson's checks are in `lessonNN.py`."""

from toolcourse.exercises.checking import check

__all__ = ["check"]

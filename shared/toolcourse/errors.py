"""The kind of error that is meant to be read, not debugged."""


class CourseError(Exception):
    """A problem whose message names its cause and its fix. It is shown without a traceback."""

    def _render_traceback_(self) -> list[str]:
        # IPython prints these lines in place of the traceback.
        return str(self).splitlines()

"""The errors that a request can end in."""

import httpx2
import openai

from toolcourse.errors import CourseError


class NotRecorded(CourseError, openai.OpenAIError, LookupError):
    """No recording answers this request. As a LookupError, LangGraph does not retry it."""


class ModelError(CourseError, openai.APIError):
    """A live model could not answer.

    It is an `APIError` of no narrower SDK class, because ChatOpenAI re-raises those as errors of
    its own, with the whole traceback.
    """

    def __init__(
        self,
        message: str,
        request: httpx2.Request,
        status_code: int | None = None,
        kind: str = "server",
    ) -> None:
        openai.APIError.__init__(self, message, request, body=None)
        self.status_code, self.kind = status_code, kind

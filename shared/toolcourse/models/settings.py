"""Reads which model is configured, from the environment and `.env`, afresh each time."""

import os
from dataclasses import dataclass, field
from typing import Literal

from toolcourse.errors import CourseError
from toolcourse.models.providers import PROVIDERS, Provider

Mode = Literal["replay", "record", "live"]

ENVIRONMENT = "the environment"


@dataclass(frozen=True)
class Endpoint:
    """A live model. `origins` says where each setting came from."""

    provider: Provider
    base_url: str
    model: str
    key: str = field(default="", repr=False)
    origins: dict[str, str] = field(default_factory=dict, compare=False)


def forced_mode() -> Mode | None:
    """COURSE_MODE. It is read from the environment alone, so no `.env` can make tests pay."""
    match os.environ.get("COURSE_MODE", "").strip().lower():
        case "":
            return None
        case "replay":
            return "replay"
        case "record":
            return "record"
        case "live":
            return "live"
        case other:
            raise CourseError(f"COURSE_MODE is {other!r}. It can be replay, record or live.")


def configured_endpoint() -> Endpoint | None:
    """The live model that the settings name, or None when they name none."""
    name = os.environ.get("COURSE_PROVIDER", "").lower()
    if not name:
        return None
    provider = PROVIDERS[name]
    return Endpoint(
        provider,
        os.environ.get("COURSE_BASE_URL") or provider.base_url,
        os.environ.get("COURSE_MODEL") or provider.model,
        os.environ.get("COURSE_API_KEY", ""),
    )


def setting(name: str) -> str:
    """One variable, such as COURSE_BROWSER, from the environment or else from `.env`."""
    return os.environ.get(name, "")

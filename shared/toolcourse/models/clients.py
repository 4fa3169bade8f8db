"""`connect`: decides who answers, says so, and returns the real `openai` client."""

from pathlib import Path

from openai import AsyncOpenAI, OpenAI

from toolcourse.errors import CourseError
from toolcourse.models.live import Live
from toolcourse.models.recordings import folders_for, recorded_model
from toolcourse.models.replay import Replay
from toolcourse.models.settings import Endpoint, Mode, configured_endpoint, forced_mode
from toolcourse.models.source import Source

RECORDING_TIMEOUT = 3600  # A request may queue behind others on a model that runs on a CPU.


def connect(
    lesson: str | Path, *, mode: Mode | None = None, quiet: bool = False
) -> tuple[OpenAI, str]:
    """Return a client and the model name to use with it, and print who answers.

    `lesson` is a lesson's number, or the `Path` of any folder of recordings. The settings choose
    between replay and a live model unless `mode` does: "replay" never asks a model, and "record"
    replays what the folder has and adds the rest from the configured model.
    """
    source = choose_source(lesson, mode, quiet)
    return source.client(), source.model


def connect_async(
    lesson: str | Path, *, mode: Mode | None = None, quiet: bool = False
) -> tuple[AsyncOpenAI, str]:
    """`connect`, for `AsyncOpenAI`."""
    source = choose_source(lesson, mode, quiet)
    return source.async_client(), source.model


def is_live() -> bool:
    """Whether replies come straight from a model. False while recording, which must replay."""
    return _mode(None) == "live"


def _mode(asked: Mode | None) -> Mode:
    forced = forced_mode()
    if forced == "replay":
        return forced
    return asked or forced or ("live" if configured_endpoint() else "replay")


def required_endpoint() -> Endpoint:
    if endpoint := configured_endpoint():
        return endpoint
    raise CourseError(
        "No live model is configured. Run `toolcourse model`, or `toolcourse model --provider NAME`."
    )


def choose_source(lesson: str | Path, asked: Mode | None, quiet: bool) -> Source:
    mode, folders = _mode(asked), folders_for(lesson)
    if mode == "live":
        endpoint = required_endpoint()
        source = Source(Live(endpoint), endpoint.model, endpoint.base_url)
        line = f"Live: {endpoint.model} at {endpoint.base_url}"
    else:
        if mode == "record":
            source = recording_source(folders[0])
        else:
            model = recorded_model(folders)
            source = Source(Replay(folders, model, may_miss=asked == "replay"), model)
        line = f"Replaying recorded replies of {source.model}."
    if not quiet:
        print(line)
    return source


def recording_source(folder: Path) -> Source:
    """Replays a folder and adds to it. With no model configured it can only replay."""
    endpoint = configured_endpoint()
    if endpoint is None:
        model = recorded_model([folder])
        return Source(Replay([folder], model), model)
    model = recorded_model([folder], default=endpoint.model)
    if model != endpoint.model:
        raise CourseError(
            f"{folder} holds replies of {model}, but the configured model is {endpoint.model}.\n"
            f"Switch to {model}, or move that folder away to record it afresh."
        )
    replay = Replay([folder], model, recorder=Live(endpoint))
    return Source(replay, model, endpoint.base_url, RECORDING_TIMEOUT)

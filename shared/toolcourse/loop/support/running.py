"""Run the calls that may run, in threads and within the limits."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from ..calls import UNKNOWN, Call, Past, take_error
from ..tools import Tool
from . import receipts
from .results import capped, result_of
from .threads import Job, call_back, has_ended, side_by_side

OnCall = Callable[[Call], object] | None


@dataclass(frozen=True)
class Limits:
    max_rounds: int = 10
    max_parallel: int = 8
    tool_timeout: float | None = 60
    max_result_chars: int | None = 8000
    history_budget: int | None = None

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            is_missing = value is None and name in ("max_rounds", "max_parallel")
            if is_missing or (value is not None and value <= 0):
                raise ValueError(f"{name} must be above zero, not {value}.")


def run_calls(
    calls: list[Call],
    tools: dict[str, Tool],
    past: Past,
    limits: Limits,
    on_call: OnCall,
    began: float,
    save: Callable[[Call], None] | None = None,
) -> None:
    """Run the pending calls: side by side, except that an irreversible call runs alone.

    `save` gets each irreversible call that has ended, before anything else can go wrong.
    """

    def start(call: Call) -> Job[str]:
        call.status, call.started = "running", time.perf_counter() - began
        try:
            call_back(on_call, call)
        except BaseException:
            call.status = "pending"  # It never began.
            raise
        work = partial(result_of, tools[call.name].function, call.keywords)
        # A payment is never broken off half way. Its job gets a name, so that we can ask after it.
        return Job(work, lasting_name=_job_name(call) if call.irreversible else None)

    earlier = [call for turn in past for call in turn]
    for batch in _batches([call for call in calls if call.status == "pending"]):
        doubtful = [_job_name(call) for call in earlier if call.status == "unknown"]
        if not has_ended(doubtful, limits.tool_timeout):
            break
        for call, job in side_by_side(batch, start, limits.max_parallel, limits.tool_timeout):
            call.seconds = time.perf_counter() - began - call.started
            _take_result(call, job, limits)
            if save and call.irreversible:
                save(call)
            call_back(on_call, call)
        earlier += batch
    for call in calls:
        if call.status == "pending":
            call.fail("blocked", "this call did not run: an earlier one may still be running.")
        if not call.started:
            call_back(on_call, call)


def _batches(calls: list[Call]) -> Iterator[list[Call]]:
    batch: list[Call] = []
    for call in calls:
        if batch and (call.irreversible or batch[-1].irreversible):
            yield batch
            batch = []
        batch.append(call)
    if batch:
        yield batch


def _job_name(call: Call) -> str:
    return f"{call.id} {call.name} {call.meaning}"


def _take_result(call: Call, job: Job[str], limits: Limits) -> None:
    size = limits.max_result_chars
    if not job.done() and call.irreversible:
        call.fail("unknown", f"{call.signature:.200} gave no result in time: {UNKNOWN}")
    elif not job.done():
        call.fail("timeout", f"{call.name} gave no result in {limits.tool_timeout:g} seconds.")
    elif (error := job.exception()) is not None:
        take_error(call, error, size)
    else:
        call.status, call.result = "ok", receipts.escape(capped(job.result(), size))

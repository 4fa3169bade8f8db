"""Judges one attempt, in a process and a folder of its own."""

import __future__

import ast
import asyncio
import faulthandler
import inspect
import json
import linecache
import os
import re
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from types import ModuleType
from typing import Any, NoReturn
from unittest.mock import Mock

from toolcourse.exercises.checking import Verdict, judge
from toolcourse.exercises.exercise import Mistake, find_exercise
from toolcourse.grading.attempts import AnswerAttempt
from toolcourse.grading.statements import Statement, compile_statement

STATEMENT_LIMIT = 10  # Seconds.
IMPORT_LIMIT = 60
CHECK_LIMIT = 30  # `judge` stops most loops much sooner.
# What the worker leaves in its folder.
STEP, FROZEN, VERDICT = "step", "frozen", "verdict.json"
PRIVATE_FOLDERS = ("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "TMPDIR", "TEMP", "TMP")


@dataclass(frozen=True)
class Lacking(Verdict):
    """The verdict on an answer that asked for a module or a file that is not here."""

    name: str = ""


def work(attempt: AnswerAttempt, folder: Path, patience: int) -> None:
    """These time limits are multiplied by `patience`."""
    _move_into(folder / "home")
    with (folder / FROZEN).open("w", encoding="utf-8") as frozen:

        def begin(step: int | None, seconds: float) -> None:
            (folder / STEP).write_text(json.dumps(step), encoding="utf-8")
            # This timer ends the process even when the code never gives up the interpreter's lock.
            faulthandler.dump_traceback_later(seconds * patience, exit=True, file=frozen)

        _lay_out(attempt)
        raised: list[BaseException] = []
        verdict = _judge(attempt, begin, raised)
    outcome = json.dumps([verdict.status, verdict.reason.replace(str(folder), ""), _lacked(raised)])
    (folder / VERDICT).write_text(outcome, encoding="utf-8")
    os._exit(0)  # Waits for no thread of the student's.


def _move_into(home: Path) -> None:
    if sys.platform != "win32":
        os.setsid()  # Away from the teacher's terminal, where getpass would ask.
    # A search upwards for settings, ours or python-dotenv's, stops at this file.
    (home.parent / ".env").write_text("COURSE_PROVIDER=off\n", encoding="utf-8")
    home.mkdir()
    os.chdir(home)
    os.environ.update(dict.fromkeys(PRIVATE_FOLDERS, str(home)))
    tempfile.tempdir = None
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)


def _lay_out(attempt: AnswerAttempt) -> None:
    """Put the student's files as they had them, and move to where their notebook was."""
    home = Path.cwd()

    def place(path: PurePosixPath) -> Path:
        # Windows would take `C:` for a drive, and refuses the other signs.
        file = home.joinpath(*(re.sub(r'[\\:*?"<>|]', "_", part) for part in path.parts))
        file.parent.mkdir(parents=True, exist_ok=True)
        return file

    os.chdir(place(attempt.notebook).parent if attempt.notebook else home)
    sys.path.append(str(Path.cwd()))  # Last, so that no file of theirs hides a library.
    for path, content in attempt.files:
        with suppress(OSError):  # If the answer needs it, a note will say that it was lacking.
            place(path).write_bytes(content)
            sys.path.append(
                str(place(path).parent)
            )  # Uploading often parts a file from its notebook.
    for name, text in attempt.written:
        Path(name).write_text(text, encoding="utf-8")


def _lacked(raised: list[BaseException]) -> str:
    for error in raised:
        if isinstance(error, ModuleNotFoundError):
            return f"the module {error.name}"
        if isinstance(error, FileNotFoundError):
            return f"the file {error.filename}"
    return ""


def _judge(
    attempt: AnswerAttempt, begin: Callable[[int | None, float], None], raised: list[BaseException]
) -> Verdict:
    """The verdict. Whatever the student's code raises is added to `raised`."""
    exercise = find_exercise(attempt.exercise)
    kernel = Kernel()

    def run(steps: list[int]) -> dict[int, BaseException]:
        errors = {}
        for step in steps:
            statement = attempt.statements[step]
            begin(step, IMPORT_LIMIT if statement.is_import else STATEMENT_LIMIT)
            try:
                kernel.run(statement)
            except BaseException as error:
                errors[step] = error
        return errors

    errors = run(list(range(len(attempt.statements))))
    # What these lacked may have been defined further down.
    early = [step for step, error in errors.items() if isinstance(error, NameError)]
    errors = {step: error for step, error in errors.items() if step not in early} | run(early)
    raised += errors.values()
    begin(None, CHECK_LIMIT)
    try:
        answer = eval(attempt.answer, kernel.names)
    except BaseException as error:
        missing = Mistake(f"The notebook gives no value to `{attempt.answer:.80}`.")
        cause = next(iter(errors.values()), missing if isinstance(error, NameError) else error)

        def fail(_: Any) -> NoReturn:
            raise cause

        return judge(replace(exercise, test=fail), None, *attempt.source())

    def test(answer: Any) -> str | None:
        try:
            return exercise.test(answer)
        except Exception as error:
            raised.append(error)
            raise

    return judge(replace(exercise, test=test), answer, *attempt.source())


class Kernel:
    """As much of a notebook's kernel as answers need. Magics and shell commands do nothing."""

    def __init__(self) -> None:
        # Pydantic and dataclasses look annotations up in the module that a class names.
        main = sys.modules["__main__"] = ModuleType("__main__")
        self.names = vars(main)
        self.names.update(get_ipython=Mock(), display=print)
        self.cells: dict[str, tuple[str, list[ast.stmt]]] = {}
        self.flags = 0
        self.loop = asyncio.new_event_loop()

    def run(self, statement: Statement) -> None:
        source = statement.cell
        if source not in self.cells:
            name = f"cell-{len(self.cells)}"
            linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
            self.cells[source] = name, ast.parse(source).body
        name, nodes = self.cells[source]
        code = compile_statement(nodes[statement.index], name, self.flags)
        self.flags |= code.co_flags & __future__.annotations.compiler_flag
        if inspect.iscoroutine(result := eval(code, self.names)):
            self.loop.run_until_complete(result)

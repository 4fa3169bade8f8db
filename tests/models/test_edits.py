"""What a learner is told after editing a lesson, and what a replayed lesson keeps to itself."""

import os
import sys

import langsmith.utils
import nbformat
import pytest
from IPython.core.interactiveshell import InteractiveShell

from tests.models.mock_server import ask
from toolcourse.commands import command
from toolcourse.models import NotRecorded, connect, edits, tracing
from toolcourse.models.edits import CodeCell, Edit, edits_to

CELLS = {
    "name": 'DESCRIPTION = "Get the weather in one city."\nlimit = 3',
    "vague": 'ask(connection, "Do things.")',
    "clear": 'ask(connection, "Refund one order.")',
    "blank": "def answer(): ...",
}


@pytest.fixture(autouse=True)
def lesson(tmp_path, monkeypatch):
    cells = [nbformat.v4.new_code_cell(source, id=name) for name, source in CELLS.items()]
    cells[-1].metadata.tags = ["exercise:01.1"]
    (tmp_path / "bundled/lessons").mkdir(parents=True)
    nbformat.write(nbformat.v4.new_notebook(cells=cells), tmp_path / "bundled/lessons/01_a.ipynb")
    monkeypatch.setattr(edits, "bundled_course", lambda: tmp_path / "bundled")


@pytest.fixture
def shell(tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    edits.cells_run.cache_clear()
    yield InteractiveShell.instance()
    InteractiveShell.clear_instance()
    edits.cells_run.cache_clear()


def test_a_miss_quotes_this_cell_though_another_is_nearer(configured, shell):
    for question in ("Do things.", "Refund one order."):
        ask(connect("01", mode="record"), question)
    shell.user_ns.update(ask=ask, connection=connect("01", mode="replay"))
    miss = shell.run_cell('ask(connection, "Do things!!")', cell_id="clear").error_in_exec
    assert f"it had:     {CELLS['clear']}" in str(miss) and "Do things." not in str(miss)


def test_a_folder_of_ones_own_quotes_the_nearest_recording(configured, tmp_path):
    ask(connect(tmp_path / "mine", mode="record"), "Oslo?")
    with pytest.raises(NotRecorded, match=r'recorded: "Oslo\?"') as miss:
        ask(connect(tmp_path / "mine", mode="replay"), "Lima?")
    assert "reset" not in str(miss.value)


@pytest.mark.parametrize("name", ["name", None])
def test_an_earlier_cells_edit_is_shown_until_it_is_undone(name):
    edited = CodeCell(name, CELLS["name"].replace("3", "4"))
    run = [
        edited,
        CodeCell("blank", "def answer(): return 1"),
        CodeCell("clear", "# Mine\n" + CELLS["clear"]),
    ]
    first_line = CELLS["name"].splitlines()[0]
    assert edits_to("01", run) == [Edit(False, first_line, ["limit = 4"], ["limit = 3"])]
    assert edits_to("01", [*run, CodeCell(name, CELLS["name"])]) == []


def test_a_cell_that_could_be_either_of_two_is_not_quoted():
    assert edits_to("01", [CodeCell(None, 'ask(connection, "Hello there, you.")')]) == []


@pytest.mark.parametrize(
    ("settings", "expected"), [("uv = 0.9", "uv run toolcourse"), ("", "toolcourse")]
)
def test_a_command_is_written_as_this_install_needs_it(settings, expected, tmp_path, monkeypatch):
    (tmp_path / "pyvenv.cfg").write_text(f"home = x\n{settings}\n", encoding="utf-8")
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    assert command("reset", "03") == f"{expected} reset 03"


def test_replaying_a_lesson_turns_tracing_off(monkeypatch):
    for name in tracing.SWITCHES:
        monkeypatch.setenv(name, "true")
    langsmith.configure(enabled=None)
    langsmith.utils.get_env_var.cache_clear()
    assert langsmith.utils.tracing_is_enabled()
    connect("01")
    assert not langsmith.utils.tracing_is_enabled()
    assert {os.environ[name] for name in tracing.SWITCHES} == {"false"}

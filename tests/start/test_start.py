import os
import re
import subprocess
import sys

import httpx2
import pytest
from typer.testing import CliRunner

from toolcourse.cli import app
from toolcourse.errors import CourseError
from toolcourse.paths import bundled_course
from toolcourse.workspace import copy_course, default_workspace

FIRST = "lessons/01_regex_parsing.ipynb"


def start(*arguments):
    result = CliRunner().invoke(app, ["start", "--no-launch", *map(str, arguments)])
    assert result.exit_code == 0, result.exception
    return result.output


def test_a_second_start_adds_what_is_missing_and_replaces_nothing(tmp_path):
    folder = tmp_path / "我的 课程"
    start(folder)
    (folder / FIRST).write_text("my work", encoding="utf-8")
    (folder / "lessons/02_five_step_loop.ipynb").unlink()
    assert "1 added" in start(folder)
    assert (folder / FIRST).read_text(encoding="utf-8") == "my work"
    assert (folder / "lessons/02_five_step_loop.ipynb").is_file()


def test_a_handout_has_no_solutions(tmp_path):
    start(tmp_path, "--no-solutions")
    assert (tmp_path / FIRST).is_file()
    assert not (tmp_path / "solutions").exists()


def test_a_handout_gains_solutions_only_on_request(tmp_path):
    start(tmp_path, "--no-solutions")
    assert "0 added" in start(tmp_path)
    start(tmp_path, "--solutions")
    assert (tmp_path / "solutions").is_dir()


def test_git_ignores_the_keys_in_a_copy(tmp_path):
    start(tmp_path)
    assert ".env" in (tmp_path / ".gitignore").read_text(encoding="utf-8").splitlines()


def test_a_folder_name_that_the_output_cannot_spell(tmp_path):
    command = [sys.executable, "-m", "toolcourse", "start", tmp_path / "课程", "--no-launch"]
    output = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert b"none replaced" in output


def test_a_handout_is_refused_where_solutions_already_are(tmp_path):
    start(tmp_path)
    with pytest.raises(CourseError, match="already has solutions"):
        copy_course(tmp_path, solutions=False)


def test_the_default_folder_does_not_nest(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    start()
    monkeypatch.chdir(tmp_path / "work" / "lessons")
    assert default_workspace() == tmp_path.resolve() / "work"


def test_unusable_folders_are_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(CourseError, match="Could not copy"):
        copy_course(tmp_path / "file")
    with pytest.raises(CourseError, match="the course itself"):
        copy_course(bundled_course() / "lessons" / "mine")


def test_importing_the_package_and_its_command_loads_nothing_heavy():
    code = "import sys, toolcourse.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"openai", "langchain_core", "playwright", "matplotlib"} & set(loaded)


@pytest.mark.slow
@pytest.mark.browser
def test_jupyterlab_opens_lesson_one_on_our_own_kernel(tmp_path):
    stale = tmp_path / "jupyter/kernels/python3"
    stale.mkdir(parents=True)
    spec = '{"argv": ["gone"], "display_name": "Stale", "language": "python"}'
    (stale / "kernel.json").write_text(spec, encoding="utf-8")
    environment = os.environ | {"JUPYTER_PATH": str(tmp_path / "jupyter"), "BROWSER": "true"}
    command = [sys.executable, "-m", "toolcourse", "start", tmp_path / "work"]
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as process:
        try:
            addresses = (
                re.search(r"(127\.0\.0\.1:\d+)(\S+)\?(token=\w+)", line) for line in process.stderr
            )
            host, page, token = next(filter(None, addresses)).groups()
            kernels = httpx2.get(
                f"http://{host}/api/kernelspecs?{token}", trust_env=False, timeout=60
            ).json()
        finally:
            process.terminate()
    assert page.endswith(FIRST)
    assert kernels["kernelspecs"]["python3"]["spec"]["argv"][0] == sys.executable

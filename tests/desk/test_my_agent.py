"""Lesson 11's `my_agent.py` runs in an environment that has no course, with only loop/ copied."""

import os
import shutil
import subprocess
from pathlib import Path

import nbformat
import pytest

from toolcourse import connect, loop
from toolcourse.desk.practice import practice_server
from toolcourse.paths import bundled_course, notebooks
from toolcourse.world import Shop


def write_project(folder):
    (lesson,) = notebooks(bundled_course() / "lessons", "11")
    namespace = {"Path": Path, "shutil": shutil, "loop": loop, "scratch": Path(folder.name)}
    for cell in nbformat.read(lesson, as_version=4).cells:
        if cell.source.startswith(("TOOLS =", "CHAT =", "TEST =")):
            exec(cell.source, namespace)
    return namespace["project"].resolve()


@pytest.mark.slow
def test_chat_and_test_run_outside_the_course(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    project = write_project(tmp_path)
    needs = [f"--with={name}" for name in ("openai", "pydantic", "vcrpy", "pytest")]
    outside = {name: value for name, value in os.environ.items() if name != "VIRTUAL_ENV"}
    (client, model), shop = connect("11", mode="replay", quiet=True), Shop()

    def python(*arguments, typed=""):
        command = ["uv", "run", "--isolated", "--no-project", *needs, "python", *arguments]
        settings = {"OPENAI_BASE_URL": url, "OPENAI_API_KEY": "sk-secret", "SHOP_URL": url}
        env = outside | settings | {"MODEL": model}
        return subprocess.run(
            command, cwd=project, env=env, input=typed, capture_output=True, encoding="utf-8"
        )

    with practice_server(client, shop, "C-17") as url:
        assert "No module named 'toolcourse'" in python("-c", "import toolcourse").stderr
        chat = python("my_agent.py", typed="Refund 39 on order A-1001.\ny\n\n")
        assert "Allow refund_order" in chat.stdout, chat.stderr
        assert "1 passed" in python("-m", "pytest").stdout
    assert shop.refunds() == [{"order_id": "A-1001", "amount": 39}]
    assert "1 passed" in python("-m", "pytest").stdout  # From the cassette: the server has gone.
    assert "sk-secret" not in (project / "refund.yaml").read_text(encoding="utf-8")

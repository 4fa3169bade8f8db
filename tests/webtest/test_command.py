"""`toolcourse test-site`, and the browser's life and death."""

import socket
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest
from typer.testing import CliRunner

from toolcourse.cli import app
from toolcourse.errors import CourseError
from toolcourse.webtest import browser, session
from toolcourse.webtest.origins import Origins
from toolcourse.webtest.shop import PASSWORDS, SPEC

UNANSWERED = socket.socket()  # Holds a port of our own, on which nothing listens.
UNANSWERED.bind(("127.0.0.1", 0))
URL = f"http://127.0.0.1:{UNANSWERED.getsockname()[1]}/login"


@pytest.mark.parametrize(
    ("arguments", "variables", "message"),
    [
        ([], {}, "Use `toolcourse test-site URL --spec FILE`"),
        (["--demo", URL], {}, "its own site"),
        (["--demo", "--bug", "gremlin"], {}, "no bug 'gremlin'"),
        (["--demo", "--out", "empty.yaml"], {}, "Cannot write"),
        ([URL, "--spec", "absent.yaml"], {}, "Cannot read the spec"),
        ([URL, "--spec", "empty.yaml"], {}, "has no rules"),
        ([URL, "--spec", str(SPEC)], {}, "SHOP_ALICE_PASSWORD"),
        ([URL, "--spec", str(SPEC)], PASSWORDS, "No live model"),
        (["shop.invalid/login", "--spec", str(SPEC)], PASSWORDS, "--allow-host shop.invalid"),
    ],
)
def test_a_short_message(arguments, variables, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty.yaml").touch()
    variables = {"COURSE_PROVIDER": "off", "SHOP_ALICE_PASSWORD": None} | variables
    error = CliRunner().invoke(app, ["test-site", *arguments], env=variables).exception
    assert isinstance(error, CourseError)
    assert message in str(error)


@pytest.mark.slow
@pytest.mark.browser
def test_the_demo(tmp_path):
    result = CliRunner().invoke(app, ["test-site", "--demo", "--out", str(tmp_path)])
    assert result.exit_code == 1
    assert "failed          After signing out" in result.stdout
    assert "11 passed, 1 failed, 0 could not test" in result.stdout
    assert "data:image/jpeg" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_a_missing_browser_names_the_command(monkeypatch, capsys):
    monkeypatch.setenv("COURSE_BROWSER", "no-such-browser")
    with pytest.raises(CourseError, match="no such program"):
        browser.find_browser()
    monkeypatch.setattr(browser, "find_browser", lambda: None)
    monkeypatch.setattr(browser, "_install_commands", lambda: [[sys.executable, "-c", "exit(1)"]])
    for function in (browser.require_browser, browser.ensure_browser):
        with pytest.raises(CourseError, match=r"type:\n.*exit\(1\)"):
            function()
    assert capsys.readouterr().out.count("Running:") == 1


def alive(processes):
    running = []
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            running += [process] * (process.status() != psutil.STATUS_ZOMBIE)
    return running


PROGRAM = """
import _thread, sys, time
from toolcourse.webtest.session import Browser
browser = Browser()
browser.run(lambda: print("started", flush=True))
ending = input()
try:
    if ending == "interrupt":
        browser.run(lambda: (_thread.interrupt_main(), time.sleep(1)))
    if ending == "close":
        browser.close()
except KeyboardInterrupt:
    pass
if ending != "exit":
    input()  # Lives on, as a kernel does.
"""


@pytest.mark.slow
@pytest.mark.browser
@pytest.mark.parametrize("ending", ["close", "interrupt", "exit", "kill"])
def test_no_process_outlives_a_run(ending):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", PROGRAM], **pipes) as program:
        assert program.stdout.readline() == "started\n"
        started = psutil.Process(program.pid).children(recursive=True)
        started = [process for process in started if "python" not in process.name()]
        assert len(started) > 1
        if ending == "kill":  # What restarting a stuck kernel comes to.
            program.kill()
        else:
            print(ending, file=program.stdin, flush=True)
        deadline = time.monotonic() + 90
        while alive(started) and time.monotonic() < deadline:
            time.sleep(0.2)
        left = alive(started)
        program.kill()
    assert left == []


@pytest.mark.slow
@pytest.mark.browser
def test_a_page_that_never_yields_is_stopped_and_the_browser_starts_again(monkeypatch):
    with session.Browser() as chromium:
        page = chromium.run(lambda: chromium.new_page(Origins.around(URL)))
        with monkeypatch.context() as patch, pytest.raises(session.Stuck):
            patch.setattr(session, "JOB_SECONDS", 1)
            chromium.run(lambda: page.evaluate("while (true);"))
        assert chromium.run(lambda: chromium.new_page(Origins.around(URL)).evaluate("6 * 7")) == 42

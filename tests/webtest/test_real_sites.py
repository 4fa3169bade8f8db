"""Login pages that we did not write, each started on loopback."""

import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import pytest
from jupyter_server.auth import passwd

from tests.webtest.kit import SECRET, run, verdicts

pytestmark = [pytest.mark.browser, pytest.mark.slow]
DJANGO_USERS = """
from django.contrib.auth.models import User
import os
User.objects.create_superuser("ann", password=os.environ["ANN_PASSWORD"])
User.objects.create_superuser("old", password=os.environ["ANN_PASSWORD"], is_active=False)
"""


@contextmanager
def serving(arguments, folder, **variables):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [sys.executable, *(argument.replace("PORT", str(port)) for argument in arguments)]
    with subprocess.Popen(command, cwd=folder, env=os.environ | variables) as server:
        try:
            while server.poll() is None:
                with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.3)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.kill()


def test_djangos_admin(chromium, tmp_path):
    for arguments in (
        ["-m", "django", "startproject", "desk", "."],
        ["manage.py", "migrate"],
        ["manage.py", "shell", "-c", DJANGO_USERS],
    ):
        variables = os.environ | {"ANN_PASSWORD": SECRET}
        subprocess.run([sys.executable, *arguments], cwd=tmp_path, env=variables, check=True)
    accounts = [
        {"username": "ann", "password_env": "ANN_PASSWORD"},
        {"username": "old", "password_env": "ANN_PASSWORD", "note": "inactive"},
    ]
    sound = ["right_password", "wrong_password", "empty_password", "barred_account", "same_error"]
    sound += ["private_page", "sign_out", "greeting", "username_kept", "session_cookie"]
    with serving(["manage.py", "runserver", "--noreload", "127.0.0.1:PORT"], tmp_path) as root:
        # Django has no lock-out of its own, so that rule must fail.
        report = run(chromium, f"{root}/admin/", *sound, "lock_out", accounts=accounts)
    assert verdicts(report) == ["passed"] * len(sound) + ["failed"], report


def test_jupyters_password_only_page(chromium, tmp_path):
    arguments = ["-m", "jupyter_server", "--ip=127.0.0.1", "--port=PORT", "--allow-root"]
    arguments += [f"--PasswordIdentityProvider.hashed_password={passwd(SECRET)}"]
    arguments += ["--ServerApp.jpserver_extensions=jupyterlab=False"]
    folders = {f"JUPYTER_{name}_DIR": str(tmp_path) for name in ("CONFIG", "DATA", "RUNTIME")}
    tests = ["right_password", "wrong_password", "empty_password", "password_case"]
    tests += ["password_masked", "password_in_url"]
    with serving(arguments, tmp_path, **folders) as root:
        accounts = [{"password_env": "ANN_PASSWORD"}]
        report = run(chromium, f"{root}/login", *tests, accounts=accounts)
    assert verdicts(report) == ["passed"] * len(tests), report

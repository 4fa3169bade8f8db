"""The apps of the held-out steps. We did not write them; only their data is made here.

Each function makes an app's data in `folder` and returns the command that serves it on loopback.
"""

import sys

DJANGO_SETTINGS = """
INSTALLED_APPS += ["django.contrib.sites", "django.contrib.redirects", "django.contrib.flatpages"]
SITE_ID = 1
"""

# Doccano's own command listens on every address, and keeps its data in the home folder.
DOCCANO_MANAGE = """
import os
import sys

import backend
from django.core.management import execute_from_command_line

sys.path.extend(backend.__path__)
os.environ["STANDALONE"] = "True"
os.environ["DJANGO_SETTINGS_MODULE"] = "offline"
os.environ["DATABASE_URL"] = "sqlite:///" + os.path.abspath("doccano.db")
os.environ["MEDIA_ROOT"] = os.path.abspath("media")
execute_from_command_line()
"""

# Doccano loads a script from another host. This policy keeps the browser from asking for it.
DOCCANO_SETTINGS = """
from config.settings.production import *

POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:"
MIDDLEWARE = ["offline.own_host_only", *MIDDLEWARE]


def own_host_only(get_response):
    def respond(request):
        response = get_response(request)
        response["Content-Security-Policy"] = POLICY
        return response

    return respond
"""

DOCCANO_USERS = """
from django.contrib.auth.models import User

for name in ("ingrid", "tomas"):
    User.objects.create_user(name)
"""


def python(*arguments):
    return [sys.executable, *arguments]


def django_site(run, folder, port):
    run(python("-m", "django", "startproject", "office", "."))
    with (folder / "office" / "settings.py").open("a", encoding="utf-8") as settings:
        settings.write(DJANGO_SETTINGS)
    run(python("manage.py", "migrate"))
    run(python("manage.py", "createsuperuser", "--noinput", "--username=admin", "--email="))
    return python("manage.py", "runserver", "--noreload", f"127.0.0.1:{port}")


def doccano(run, folder, port):
    (folder / "manage.py").write_text(DOCCANO_MANAGE, encoding="utf-8")
    (folder / "offline.py").write_text(DOCCANO_SETTINGS, encoding="utf-8")
    run(python("manage.py", "migrate"))
    run(python("manage.py", "create_roles"))
    admin = ["--username=admin", "--email=admin@example.com"]
    run(python("manage.py", "createsuperuser", "--noinput", *admin))
    run(python("manage.py", "shell", "--command", DOCCANO_USERS))
    return python("manage.py", "runserver", "--noreload", f"127.0.0.1:{port}")


def trac(run, folder, port):
    admin = python("-m", "trac.admin.console", "tracker")
    run([*admin, "initenv", "Harbour", "sqlite:db/trac.db"])
    # Trac signs people in by HTTP authentication, which has no form, so a visitor may do anything.
    run([*admin, "permission", "add", "anonymous", "TRAC_ADMIN"])
    address = ["--hostname=127.0.0.1", f"--port={port}"]
    return python("-m", "trac.web.standalone", "--single-env", *address, "tracker")


APPS = {
    "Django admin, other pages": (django_site, ("django==5.2.20",)),
    "doccano": (
        doccano,
        (
            "doccano==1.8.4",
            "django==4.2.30",
            "djangorestframework==3.17.2",
            "marshmallow==3.26.2",
            "numpy==1.26.4",
            "setuptools==79.0.1",
        ),
    ),
    # Trac imports any module named `multipart`, so the right one must come first on the path.
    "Trac": (trac, ("trac==1.6", "jinja2==3.1.6", "multipart==2.0.2", "setuptools==79.0.1")),
}

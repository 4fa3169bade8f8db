"""The apps of development.yaml. Each function makes an app's data and returns its command."""

import sqlite3
import sys
from contextlib import closing

IHATEMONEY = """
from ihatemoney.currency_convertor import CurrencyConverter
from ihatemoney.run import create_app


class Settings:
    SQLALCHEMY_DATABASE_URI = %r
    SECRET_KEY = "only-for-this-benchmark"
    SESSION_COOKIE_SECURE = False
    MAIL_SUPPRESS_SEND = True


# The app would fetch exchange rates from an outside host, and has no setting to stop that.
CurrencyConverter.get_rates = lambda self: dict.fromkeys(self.get_currencies(), 1.0)
app = create_app(Settings)
"""

WAGTAIL_SETTINGS = """
WAGTAIL_ENABLE_UPDATE_CHECK = False
WAGTAIL_ENABLE_WHATS_NEW_BANNER = False
WAGTAIL_GRAVATAR_PROVIDER_URL = None
"""

# The task sends no requests, so a load test reaches no host, whatever is typed as its target.
LOCUSTFILE = """
from locust import User, constant, events, task


@events.init_command_line_parser.add_listener
def add_options(parser):
    parser.add_argument("--region", choices=["Europe", "Asia"], default="Europe")
    parser.add_argument("--warm-cache", action="store_true", default=False)


class Shopper(User):
    wait_time = constant(1)

    @task
    def browse(self):
        for name in ("/basket", "/catalogue"):
            events.request.fire(request_type="GET", name=name, response_time=20, response_length=9)


class Visitor(Shopper):
    pass
"""

APPBUILDER = """
from flask import Flask
from flask_appbuilder import AppBuilder, Model, ModelView
from flask_appbuilder.models.sqla.base import SQLA
from flask_appbuilder.models.sqla.interface import SQLAInterface
from sqlalchemy import Boolean, Column, Date, ForeignKey, Integer, String
from sqlalchemy.orm import relationship


class Team(Model):
    __tablename__ = "team"
    id = Column(Integer, primary_key=True)
    name = Column(String(50), nullable=False)

    def __repr__(self):
        return self.name


class Contact(Model):
    __tablename__ = "contact"
    id = Column(Integer, primary_key=True)
    name = Column(String(50), nullable=False)
    mobile = Column(String(20))
    birthday = Column(Date)
    subscribed = Column(Boolean)
    team_id = Column(ForeignKey("team.id"))
    team = relationship(Team)


class Contacts(ModelView):
    datamodel = SQLAInterface(Contact)
    list_columns = ["name", "mobile", "birthday", "team.name"]


app = Flask(__name__)
app.config.update(SQLALCHEMY_DATABASE_URI=%r, SECRET_KEY="only-for-this-benchmark")
with app.app_context():
    db = SQLA(app)
    builder = AppBuilder(app, db.session)
    Model.metadata.create_all(db.engine)
    builder.add_view(Contacts, "Contacts", category="Directory")
    role = builder.sm.find_role("Admin")
    builder.sm.add_user("admin", "Ada", "King", "ada@example.com", role, "Walnut-Canal-58")
    db.session.add(Contact(name="Omar Haddad", team=Team(name="Sales")))
    db.session.add(Contact(name="Lena Fischer", team=Team(name="Support")))
    db.session.commit()
"""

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


def django_admin(run, folder, port):
    run(python("-m", "django", "startproject", "office", "."))
    run(python("manage.py", "migrate"))
    run(python("manage.py", "createsuperuser", "--noinput", "--username=admin", "--email="))
    return python("manage.py", "runserver", "--noreload", f"127.0.0.1:{port}")


def optuna_dashboard(run, folder, port):
    storage = "sqlite:///studies.db"
    study = f"optuna.create_study(storage={storage!r}, study_name='baseline')"
    trials = "optimize(lambda trial: trial.suggest_int('depth', 4, 4), n_trials=2)"
    run(python("-c", f"import optuna; {study}.{trials}"))
    return ["optuna-dashboard", storage, f"--port={port}"]


def sqlite_web(run, folder, port):
    with closing(sqlite3.connect(folder / "library.db")) as db, db:
        db.execute("CREATE TABLE books (id INTEGER PRIMARY KEY, title TEXT, author TEXT)")
        db.execute("INSERT INTO books VALUES (1, 'Middlemarch', 'George Eliot')")
    return ["sqlite_web", "library.db", "--no-browser", f"--port={port}"]


def flask_app(source, folder, port):
    database = f"sqlite:///{folder / 'data.db'}"
    (folder / "served.py").write_text(source % database, encoding="utf-8")
    return python("-m", "flask", "--app=served", "run", "--host=127.0.0.1", f"--port={port}")


def ihatemoney(run, folder, port):
    return flask_app(IHATEMONEY, folder, port)


def wagtail(run, folder, port):
    run(python("-m", "wagtail.bin.wagtail", "start", "magazine", "."))
    (folder / "magazine/settings/local.py").write_text(WAGTAIL_SETTINGS, encoding="utf-8")
    run(python("manage.py", "migrate"))
    run(python("manage.py", "createsuperuser", "--noinput", "--username=admin", "--email="))
    return python("manage.py", "runserver", "--noreload", f"127.0.0.1:{port}")


def locust(run, folder, port):
    (folder / "locustfile.py").write_text(LOCUSTFILE, encoding="utf-8")
    return python("-m", "locust", "--class-picker", "--web-host=127.0.0.1", f"--web-port={port}")


def flask_appbuilder(run, folder, port):
    return flask_app(APPBUILDER, folder, port)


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
    "Django admin": (django_admin, ("django==5.2.20",)),
    "Optuna Dashboard": (optuna_dashboard, ("optuna==5.1.0", "optuna-dashboard==0.21.0")),
    "sqlite-web": (sqlite_web, ("sqlite-web==0.8.2",)),
    "I Hate Money": (ihatemoney, ("ihatemoney==7.2.1",)),
    "Wagtail admin": (wagtail, ("wagtail==8.1.1", "django==5.2.20")),
    "Locust": (locust, ("locust==2.49.0",)),
    "Flask-AppBuilder": (flask_appbuilder, ("flask-appbuilder==5.3.1", "sqlalchemy==2.1.10")),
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

"""The apps of the held-out steps. We did not write them; only their data is made here.

Each function makes an app's data in `folder` and returns the command that serves it on loopback.
Django's admin draws its pages from models, so it also gets a few of those.
"""

import sys

LIBRARY_MODELS = """
from django.db import models

GENRES = [(name.lower(), name) for name in ("Crime", "History", "Poetry", "Travel")]
CONDITIONS = [(name.lower(), name) for name in ("New", "Worn", "Damaged")]


class Author(models.Model):
    name = models.CharField(max_length=80)

    def __str__(self):
        return self.name


class Book(models.Model):
    title = models.CharField(max_length=80)
    author = models.ForeignKey(Author, models.CASCADE)
    genre = models.CharField(max_length=20, choices=GENRES)
    published = models.DateField("publication date", null=True, blank=True)
    reference_only = models.BooleanField(default=False)
    withdrawn = models.BooleanField(default=False, editable=False)

    def __str__(self):
        return self.title


class Copy(models.Model):
    book = models.ForeignKey(Book, models.CASCADE)
    barcode = models.CharField(max_length=20)
    condition = models.CharField(max_length=20, choices=CONDITIONS, default="new")

    class Meta:
        verbose_name_plural = "copies"

    def __str__(self):
        return self.barcode


class Loan(models.Model):
    book = models.ForeignKey(Book, models.CASCADE)
    borrower = models.CharField(max_length=80)
    due = models.DateField("due date")
    returned = models.DateField("returned on", null=True, blank=True)
    fine = models.DecimalField(max_digits=5, decimal_places=2, default=0)
    notes = models.TextField(blank=True)

    def __str__(self):
        return f"{self.book} to {self.borrower}"
"""

LIBRARY_ADMIN = """
from django.contrib import admin

from library.models import Author, Book, Copy, Loan

admin.site.register(Author)


class CopyInline(admin.TabularInline):
    model = Copy
    extra = 0


@admin.register(Book)
class BookAdmin(admin.ModelAdmin):
    list_display = ["title", "author", "genre", "published", "withdrawn"]
    list_filter = ["genre", "withdrawn"]
    search_fields = ["title"]
    inlines = [CopyInline]
    actions = ["withdraw"]

    @admin.action(description="Withdraw selected books")
    def withdraw(self, request, books):
        self.message_user(request, f"Books withdrawn: {books.update(withdrawn=True)}.")


@admin.register(Loan)
class LoanAdmin(admin.ModelAdmin):
    list_display = ["borrower", "book", "due", "returned"]
    date_hierarchy = "due"
"""

LIBRARY_DATA = """
from library.models import Author, Book, Loan

for title, name, genre, borrower, due in [
    ("Salt Roads", "Mirela Costa", "travel", "Owen Pryce", "2024-11-18"),
    ("The Ninth Key", "Anders Holm", "crime", "Farah Malik", "2025-02-03"),
    ("Winter Orchard", "Yuki Tanabe", "poetry", "Lucas Meyer", "2025-03-21"),
]:
    author = Author.objects.create(name=name)
    book = Book.objects.create(title=title, author=author, genre=genre)
    Loan.objects.create(book=book, borrower=borrower, due=due)
"""

# Gerapy opens in Chinese, and keeps the language in the browser's storage.
GERAPY_SETTINGS = """
from gerapy.server.server.settings import *

ENGLISH = b'''<head><script>localStorage.gerapy ??= '{"lang": "en"}'</script>'''
MIDDLEWARE = [*MIDDLEWARE, "english.open_in_english"]


def open_in_english(get_response):
    def respond(request):
        response = get_response(request)
        if request.path == "/":
            response.content = response.content.replace(b"<head>", ENGLISH)
        return response

    return respond
"""

# Gerapy polls each of its crawler hosts, so they are given its own address.
GERAPY_DATA = """
import os

from django.contrib.auth.models import User
from gerapy.server.core.models import Client

User.objects.create_superuser("admin", "", os.environ["DJANGO_SUPERUSER_PASSWORD"])
for name in ("attic", "cellar"):
    Client.objects.create(name=name, ip="127.0.0.1", port={port})
"""

# An Otter Wiki keeps its pages in Git. The first person to register becomes its administrator.
OTTER_WIKI = """
import os
import secrets

os.environ["REPOSITORY"] = os.path.abspath("pages")
os.environ["SQLALCHEMY_DATABASE_URI"] = "sqlite:///" + os.path.abspath("wiki.db")
os.environ["SECRET_KEY"] = secrets.token_hex()
os.environ["EMAIL_NEEDS_CONFIRMATION"] = "false"

from otterwiki.server import app

app.extensions["mail"].suppress = app.config["MAIL_SUPPRESS_SEND"] = True
"""


def python(*arguments):
    return [sys.executable, *arguments]


def django_library(run, folder, port):
    run(python("-m", "django", "startproject", "branch", "."))
    run(python("manage.py", "startapp", "library"))
    (folder / "library" / "models.py").write_text(LIBRARY_MODELS, encoding="utf-8")
    (folder / "library" / "admin.py").write_text(LIBRARY_ADMIN, encoding="utf-8")
    with (folder / "branch" / "settings.py").open("a", encoding="utf-8") as settings:
        settings.write('INSTALLED_APPS += ["library"]\n')
    run(python("manage.py", "makemigrations", "library"))
    run(python("manage.py", "migrate"))
    run(python("manage.py", "createsuperuser", "--noinput", "--username=admin", "--email="))
    run(python("manage.py", "shell", "--command", LIBRARY_DATA))
    return python("manage.py", "runserver", "--noreload", f"127.0.0.1:{port}")


def gerapy(run, folder, port):
    (folder / "english.py").write_text(GERAPY_SETTINGS, encoding="utf-8")
    (folder / "projects").mkdir()
    django, settings = python("-m", "django"), "--settings=english"
    run([*django, "migrate", settings])
    run([*django, "shell", settings, "--command", GERAPY_DATA.format(port=port)])
    return [*django, "runserver", settings, "--noreload", f"127.0.0.1:{port}"]


def otter_wiki(run, folder, port):
    (folder / "site_wiki.py").write_text(OTTER_WIKI, encoding="utf-8")
    run(["git", "init", "--initial-branch=main", "pages"])
    return python("-m", "flask", "--app=site_wiki", "run", "--host=127.0.0.1", f"--port={port}")


APPS = {
    "Django admin, a library": (django_library, ("django==5.2.20",)),
    "Gerapy": (
        gerapy,
        ("gerapy==0.9.13", "django==2.2.28", "scrapy==2.20.0", "setuptools==79.0.1"),
    ),
    "An Otter Wiki": (otter_wiki, ("otterwiki==2.26.1", "flask==3.1.3", "werkzeug==3.1.9")),
}

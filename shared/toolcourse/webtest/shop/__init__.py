"""A small real shop to test: accounts in SQLite, cookie sessions, and twelve bugs to switch on."""

from toolcourse.webtest.shop.app import BUGS, PASSWORDS, SPEC, STYLES, Shop

__all__ = ["BUGS", "PASSWORDS", "SPEC", "STYLES", "Shop"]

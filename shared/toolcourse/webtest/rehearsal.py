"""Sign in once with a working account, to learn what being signed in looks like on this site."""

import re
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from urllib.parse import urlsplit, urlunsplit

from playwright.sync_api import Error

from toolcourse.webtest.controls import SIGN_OUT, find_sign_out, list_controls, selector_for
from toolcourse.webtest.runner import perform
from toolcourse.webtest.spec import Account, Spec
from toolcourse.webtest.steps import WRONG_PASSWORD, Rehearsal, Secret, attempt, nobody
from toolcourse.webtest.tab import BUSY, PATIENCE, REFUSAL, SIGN_IN, Site, Tab, Unclear, View

NewTab = Callable[[Site], AbstractContextManager[Tab]]
WELCOME = re.compile(r"welcome|hello|(signed|logged) in as|success|欢迎|你好|您好|成功", re.I)
CONFIRM = re.compile(r"yes|ok|confirm|确定|确认", re.I)
SECOND_STEP = re.compile(r"(verification|one-time|security|digit) code|two-factor|2fa|验证码", re.I)


def rehearse(new_tab: NewTab, site: Site, account: Account, spec: Spec) -> Rehearsal:
    """Raises AssertionError if the account is refused, and Unclear if there is no telling."""
    with new_tab(site) as tab:
        *typing, submit = attempt(site, account.username, Secret(account))
        perform(tab, typing)
        form_address = _address(tab, spec)
        perform(tab, [submit])
        started = time.monotonic()
        if not _looks_signed_in(tab, tab.look()):
            tab.wait_for(lambda view: _looks_signed_in(tab, view) or tab.errors(view), PATIENCE)
            site = replace(site, pause=round(1.5 * (time.monotonic() - started), 1))
        tab.settle()
        view = tab.look()
        if not _looks_signed_in(tab, view):
            if tab.errors(view) or tab.status >= 400 or (tab.has_form() and not tab.messages(view)):
                raise AssertionError(f"{account.name} is not signed in. {tab.describe(view)}")
            raise Unclear(f"Cannot tell whether {account.name} got in. {tab.describe(view)}")
        site = replace(site, private=_address(tab, spec))
        elsewhere = site.private != form_address
        signs = _candidate_signs(tab, view, account, spec)
        signs, guarded = _unlike_a_stranger(new_tab, site, signs)
        if not any(map(SIGN_OUT.search, signs)):
            # If a wrong password leads to the very same page, either anyone gets in or no one.
            surely_in = any(map(WELCOME.search, signs)) or (guarded and elsewhere)
            signs = _unlike_a_failure(new_tab, site, account, signs) or signs * surely_in
        if not signs:
            raise Unclear("Nothing on the page after signing in sets it apart from other pages.")
        # The sign-out control and the main heading are the same for every user.
        site = tab.site = replace(site, signs=tuple(signs[:2]))
        tab.goto(site.private)
        reopens = bool(tab.sign(tab.wait_for(tab.sign, 2 + site.pause)))
        if not reopens:
            perform(tab, attempt(site, account.username, Secret(account)))
            tab.wait_for(tab.sign, PATIENCE)
        return Rehearsal(site, account, elsewhere, reopens, reopens and guarded, _way_out(tab))


def _new_sign_out(tab: Tab, view: View) -> list[str]:
    before = tab.before.controls if tab.before else []
    return [name for name in view.controls if SIGN_OUT.search(name) and name not in before][:1]


def _looks_signed_in(tab: Tab, view: View) -> bool:
    new = tab.messages(view)
    if tab.status >= 400 or any(map(SECOND_STEP.search, new[:5] * (len(new) < 12))):
        return False
    if _new_sign_out(tab, view):
        return True
    # A long page may mention a failure in passing; a short one that does is an error page.
    refused = [text for text in tab.errors(view) if not WELCOME.search(text)]
    if tab.has_form():
        return not refused and any(map(WELCOME.search, new))
    return bool(new) and not (any(map(REFUSAL.search, refused)) and len(new) < 8)


def _candidate_signs(tab: Tab, view: View, account: Account, spec: Spec) -> list[str]:
    new = [text for text in tab.messages(view) if text in view.lines]
    headings = [text for text in new if text in view.headings]
    texts = _new_sign_out(tab, view) + headings[:1] or sorted(
        new, key=lambda t: not WELCOME.search(t)
    )
    if not _new_sign_out(tab, view):
        texts += new
    varying = "|".join(filter(None, [re.escape(account.username), r"\d+"]))
    signs = [
        re.sub(rf"(?<![a-z])(?:{varying})(?![a-z])", "*", text, count=3, flags=re.I)
        for text in texts
        if len(text) <= 80 and spec.redact(text) == text and not BUSY.search(text)
    ]
    before = tab.before or View()
    return [s for s in dict.fromkeys(signs) if re.search(r"\w\w", s) and not before.find(s)]


def _unlike_a_failure(new_tab: NewTab, site: Site, account: Account, signs: list[str]) -> list[str]:
    with new_tab(site) as tab:
        perform(tab, attempt(site, nobody(account), WRONG_PASSWORD))
        view = tab.wait_for(tab.errors, site.pause)
        return [sign for sign in signs if not view.find(sign)]


def _unlike_a_stranger(new_tab: NewTab, site: Site, signs: list[str]) -> tuple[list[str], bool]:
    """Drop the signs that a public landing page shows to everyone, and say if it is closed."""
    with new_tab(replace(site, signs=tuple(signs[:2]))) as tab:
        with suppress(AssertionError, Unclear):
            tab.expect_closed(site.private)
            return signs, True
        view = tab.look()
        if any(SIGN_IN.search(name) and not SIGN_OUT.search(name) for name in view.controls):
            signs = [sign for sign in signs if not view.find(sign)]
        return signs, False


def _address(tab: Tab, spec: Spec) -> str:
    parts = urlsplit(tab.page.url)
    if parts.netloc == urlsplit(tab.site.url).netloc:
        parts = parts._replace(scheme="", netloc="")
    # A query may hold the password or a session's token, which would sign a stranger in.
    route = parts.fragment if parts.fragment.startswith(("/", "!")) else ""
    return spec.redact(urlunsplit(parts._replace(query="", fragment=route.partition("?")[0])))


def _way_out(tab: Tab) -> tuple[str, ...]:
    """The control that signs out, and the button that confirms it if the site asks."""
    controls = list_controls(tab.page)
    if (first := find_sign_out(controls)) is None:
        return ()
    clicks = [selector_for(tab.page, first)]
    seen = {(control.role, control.name) for control in controls if control.visible}
    with suppress(Error, Unclear):
        tab.click(clicks[0])
        for control in list_controls(tab.page):
            is_new = control.visible and (control.role, control.name) not in seen
            confirms = SIGN_OUT.search(control.name) or CONFIRM.fullmatch(control.name)
            if is_new and confirms and not tab.has_form():
                return clicks[0], selector_for(tab.page, control)
    return (clicks[0],)

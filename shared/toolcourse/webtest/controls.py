"""List a page's controls by role and accessible name, and pick out its login form."""

import json
import re
from dataclasses import dataclass

from playwright.sync_api import Page

from toolcourse.webtest.tab import SIGN_IN, Site

PASSWORD = re.compile(r"pass(word|code|phrase|wd|wort)?\b|pwd|\bpin\b|secret|token|密码|口令", re.I)
SIGN_OUT = re.compile(
    r"\b(sign|log)(?: me)?[ _-]?(out|off)\b|退出|注销|登出|abmelden|déconne|cerrar sesi|ログアウト",
    re.I,
)
SIGN_UP = re.compile(r"sign ?up|register|create|注册", re.I)
NOT_SUBMIT = re.compile(r"show|hide|reveal|forgot|cancel|\bwith\b|显示|忘记|取消", re.I)
CONTROLS = "input:not([type=hidden]), textarea, select, button, a, [role=button], [role=menuitem]"
DESCRIBE = """elements => elements.slice(0, 500).map(e => {
  const field = e.matches('textarea, select, input') && !/^(submit|button|image)$/.test(e.type);
  const named = id => e.getRootNode().getElementById(id)?.textContent;
  const name = (e.getAttribute('aria-labelledby') || '').split(' ').map(named).join(' ').trim()
    || e.ariaLabel || e.labels?.[0]?.innerText
    || (field ? e.placeholder : e.textContent.trim() || e.value) || e.title || '';
  const path = e => !e?.parentElement ? [] : [...path(e.parentElement),
    `${e.localName}:nth-child(${[...e.parentElement.children].indexOf(e) + 1})`];
  const tag = e.localName, fieldName = e.getAttribute('name'), href = e.getAttribute('href');
  return {
    role: e.role || (!field ? (tag == 'a' ? 'link' : 'button') : tag == 'select' ? 'combobox'
      : ['checkbox', 'radio'].includes(e.type) ? e.type : 'textbox'),
    name: name.replace(/\\s+/g, ' ').trim(),
    type: e.type || '',
    hints: [e.id, fieldName, e.autocomplete, href, field ? '' : e.form?.getAttribute('action')]
      .join(' '),
    form: [...document.forms].indexOf(e.form || e.closest('form')),
    visible: e.checkVisibility({visibilityProperty: true}),
    selectors: [e.id && `#${CSS.escape(e.id)}`,
      fieldName && `${tag}[name="${CSS.escape(fieldName)}"]`, path(e).join(' > ')].filter(Boolean),
  };
})"""


@dataclass(frozen=True)
class Control:
    role: str
    name: str
    type: str
    hints: str  # Its id, name and link: what the page's author called it.
    form: int
    visible: bool
    selectors: list[str]

    def __repr__(self) -> str:
        return f'{self.role} "{self.name}"'


def list_controls(page: Page) -> list[Control]:
    """Never their values: Playwright's own snapshot of a page shows typed passwords."""
    return [Control(**found) for found in page.locator(CONTROLS).evaluate_all(DESCRIBE)]


def selector_for(page: Page, control: Control) -> str:
    """By role and name, as a user finds it, if that singles it out."""
    by_role = f"role={control.role}[name={json.dumps(control.name, ensure_ascii=False)}]"
    choices = [by_role] * bool(control.name) + control.selectors
    return next((choice for choice in choices if page.locator(choice).count() == 1), choices[-1])


@dataclass(frozen=True)
class Form:
    password: Control
    username: Control | None
    submit: Control | None
    others: list[Control]  # Text fields that we have nothing to type into, such as a captcha.

    def as_site(self, page: Page, url: str) -> Site:
        controls = (self.password, self.username, self.submit)
        password, username, submit = (selector_for(page, c) if c else "" for c in controls)
        return Site(url, password, username, submit)


def find_login_form(controls: list[Control]) -> Form | None:
    shown = [control for control in controls if control.visible]
    boxes = [control for control in shown if control.role == "textbox"]
    # A password field that fails to hide its text is a bug to report, not a reason to stop.
    passwords = [box for box in boxes if box.type == "password"] or [
        box for box in boxes if PASSWORD.search(f"{box.name} {box.hints}")
    ]
    forms = [_form_around(password, shown) for password in passwords]
    # Submitting a sign-up or change-of-password form would change the site.
    return next((form for form in forms if not _sets_a_password(form)), None)


def find_sign_out(controls: list[Control]) -> Control | None:
    clickable = [c for c in controls if c.role in ("link", "button", "menuitem")]
    found = [c for c in clickable if SIGN_OUT.search(c.name)]
    found += [c for c in clickable if SIGN_OUT.search(c.hints)]
    # 注销 also means "delete", so the account's own closing must not be mistaken for it.
    safe = [
        c for c in found if not re.search(r"注销[账帐用]|delete|everywhere|all dev", c.name, re.I)
    ]
    return max(safe, key=lambda control: control.visible, default=None)


def _form_around(password: Control, shown: list[Control]) -> Form:
    siblings = [control for control in shown if control.form == password.form]
    place = siblings.index(password)
    boxes = [c for c in siblings if c.role == "textbox" and c.type != "search"]
    earlier = [box for box in boxes if box in siblings[:place] and box.type != "password"]
    username = earlier[-1] if earlier else None
    buttons = [c for c in siblings[place:] if c.role == "button" and not NOT_SUBMIT.search(c.name)]
    submit = max(
        buttons, key=lambda c: (bool(SIGN_IN.search(c.name)), c.type == "submit"), default=None
    )
    return Form(password, username, submit, [b for b in boxes if b not in (password, username)])


def _sets_a_password(form: Form) -> bool:
    button = form.submit.name if form.submit else ""
    twice = form.password.form >= 0 and any(other.type == "password" for other in form.others)
    return twice or bool(SIGN_UP.search(button) and not SIGN_IN.search(button))

"""The browser stays on the site, passwords stay hidden, and nothing is left running."""

import _thread
import threading

import psutil
import pytest

from tests.webtest.kit import SECRET, by_name, flow, run, verdicts
from toolcourse.errors import CourseError
from toolcourse.webtest import Plan, Unclear, close_browser, open_tab
from toolcourse.webtest.browser.origins import Origins

pytestmark = pytest.mark.browser


@pytest.mark.parametrize("url", ["http://shop.example", "http://localhost@shop.example", "ftp://x"])
def test_another_machine_is_refused_by_its_name_alone(url):
    with pytest.raises(CourseError):
        Origins.around(url)


def test_the_browser_reaches_another_port_only_when_allowed(serve):
    other = serve({"/": "Done"})
    page = f"<img src={other.url}><script>fetch('{other.url}')</script><a href=/away>Go</a>"
    site, host = serve({"/": page, "/away": other.url}), other.url.removeprefix("http://")
    report = run(site.url, flows=[flow("Go")])
    assert verdicts(report) == ["could not test"] and other.requests == []
    assert f"add --allow-host {host}" in report.findings[0].reason
    assert verdicts(run(site.url, allow_hosts=[host], flows=[flow("Go")])) == ["passed"]


def test_a_password_goes_only_into_a_password_field(serve):
    page = "<form method=post action=/in><input name=p aria-label=Password %s><button>Go</button>"
    flows, plan = [flow('Password "$ANN_PASSWORD"', "Go")], Plan()
    site = serve({"/": page % "type=password", "/in": "Done"})
    assert verdicts(run(site.url, plan=plan, flows=flows)) == ["passed"]
    assert site.posts == [{"p": SECRET}]
    site = serve({"/": page % "", "/in": "Done"})
    for saved in (plan, Plan()):
        assert verdicts(run(site.url, plan=saved, flows=flows)) == ["could not test"]
    assert site.posts == []


def test_a_password_that_the_page_repeats_reaches_no_model_and_no_file(serve, tmp_path, capsys):
    page = "<form action=/in><input name=p type=password aria-label=Password><button>Go</button>"
    link = "<a href=/no title='Was it {0}?'>Not {0}</a>"
    site = serve({"/": page, "/in": lambda request: link.format(request.form["p"])})
    site.pages["/no"] = f"<b>{SECRET}</b> &lt;script&gt;"
    shown, plan = [], Plan()

    def choose(step, controls):
        shown.append(f"{step} {controls} {[control.hints for control in controls]}")
        return by_name(step, controls) or controls[0]

    report = run(site.url, choose, plan=plan, flows=[flow(f'Password "{SECRET}"', "Go", "On")])
    page, tests = report.save(str(tmp_path))
    texts = [*shown, plan.text(), str(report), page.read_text(), tests.read_text()]
    assert "Heron" not in "".join([*texts, capsys.readouterr().out])
    assert "[password] &lt;script&gt;" in page.read_text()


@pytest.mark.parametrize(
    "page",
    [
        "<button>{long}</button>",
        "<h2>{long}</h2><button>Go</button>",
        "<li>{short}<button>Go</button><li>Other<button>Go</button>",
    ],
)
def test_a_password_is_hidden_in_a_name_or_hint_that_was_cut_short(serve, page):
    page = page.format(long=f"{'-' * 69} {SECRET}", short=f"A{'-' * 28} {SECRET}")
    shown = []

    def choose(step, controls):
        shown.extend(text for control in controls for text in (control.name, *control.hints))

    run(serve({"/": page}).url, choose, flows=[flow("Go")])
    assert "[password]..." in " ".join(shown) and "Plum" not in " ".join(shown)


def browsers():
    children = psutil.Process().children(recursive=True)
    commands = [" ".join(c.cmdline()) for c in children if c.status() != psutil.STATUS_ZOMBIE]
    return [line for line in commands if "--remote-debugging" in line and "--type=" not in line]


def test_after_an_interrupt_a_cell_runs_again_with_one_browser(serve):
    site = serve({"/": "Hello"})
    close_browser()
    before = len(browsers())
    threading.Timer(0.05, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        open_tab(site.url)
    for _ in range(2):
        tab = open_tab(site.url)
    assert tab.text() == "Hello" and len(browsers()) == before + 1
    assert tab.run(lambda tab: len(tab.context.browser.contexts)) == 1


def test_each_visit_starts_with_nothing_stored(serve):
    page = """<body><script>const kept = [localStorage.a, sessionStorage.a, document.cookie];
    document.body.append(kept.some(Boolean) ? 'Again' : 'First');
    localStorage.a = sessionStorage.a = 1; document.cookie = 'a=1'</script>"""
    site = serve({"/": (200, page, {"Cache-Control": "max-age=999"}), "/favicon.ico": ""})
    first = open_tab(site.url)
    first.goto()
    assert first.text() == "Again"
    site.pages["/"] = page + "<p>New</p>"
    assert open_tab(site.url).text() == "First\nNew"
    with pytest.raises(Unclear, match="has been closed"):
        first.text()

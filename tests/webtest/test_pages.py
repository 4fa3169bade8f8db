"""Pages as they are really built."""

import time

import pytest

from tests.webtest.kit import flow, run, verdicts
from toolcourse.webtest import Control, Plan, Step, draft_spec, open_tab
from toolcourse.webtest.offer import controls_for

pytestmark = pytest.mark.browser

OUT = "<p id=out></p>"
DONE = "out.textContent = 'Done'"
GO = f'<button id=go onclick="{DONE}">Go</button>{OUT}'
COVER = "position:fixed;inset:0;background:white"
PAGES = {
    "shadow DOM": (
        """<x-card></x-card><script>document.querySelector('x-card').attachShadow({mode: 'open'})
        .innerHTML = `<label>Name <input></label><button onclick="this.nextSibling.textContent =
        this.getRootNode().querySelector('input').value">Go</button><p></p>`</script>""",
        ['Name "Done"', "Go"],
    ),
    "a frame under a consent dialog": (
        f"""<iframe src=/go></iframe><div style="{COVER}" id=n>We use cookies.
        <button>Accept all</button><button onclick=n.remove()>Reject</button></div>""",
        ["Go"],
    ),
    "a consent dialog that blocks the pointer": (
        f"""<body style=pointer-events:none>{GO}<div role=dialog id=n style=pointer-events:auto>
        Cookies? <button onclick="n.remove(); document.body.style = ''">OK</button></div>""",
        ["Go"],
    ),
    "a button that wakes on blur": (
        f"<input aria-label=Name onblur='go.disabled = false'>{GO}<script>go.disabled = 1</script>",
        ['Name "x"', "Go"],
    ),
    "a menu drawn on demand": (
        f"""<button aria-haspopup=menu onmouseenter="setTimeout(() => m.innerHTML=t.innerHTML, 99)"
        >Account</button><div id=m></div><template id=t>{GO}</template>""",
        ["Go"],
    ),
    "hash routes": (
        """<a href=#/next>Next</a><p id=out></p><script>
        onhashchange = () => setTimeout(() => out.textContent = 'Done', 200)</script>""",
        ["Next"],
    ),
    "a toast that vanishes": (
        f"""<button onclick="{DONE}; setTimeout(() => out.remove(), 150)">Go</button>{OUT}""",
        ["Go"],
    ),
    "an alert": ("<button onclick=\"alert('Done')\">Go</button>", ["Go"]),
    "a slow answer": (
        f"""<button onclick="fetch('/slow').then(() => {DONE})">Go</button>{OUT}""",
        ["Go"],
    ),
    "a new window": ("<a href=/go target=_blank>Next</a>", ["Next", "Go"]),
    "twins": (
        f"""<table><tr><td>Emma<td><button>Renew</button>
        <tr><td>Dune<td><button onclick="{DONE}">Renew</button></table>{OUT}""",
        ["Renew (Dune)"],
    ),
    "styled widgets": (
        f"""<label><input type=checkbox id=box hidden><span>Terms</span></label>
        <span id=l>Country</span><div role=combobox aria-labelledby=l onclick="list.hidden = false"
        >Pick</div><ul id=list hidden><li role=option onclick="window.picked = 1">France</ul>
        <div style=cursor:pointer id=go>Go</div>{OUT}
        <script>go.onclick = () => box.checked && picked && ({DONE})</script>""",
        ["Terms", 'Country "France"', "Go"],
    ),
    "a list with no roles, which stays open over the form": (
        f"""<input readonly style=cursor:pointer aria-label=Skills onclick="menu.hidden = false"
        onkeydown="menu.hidden = true"><p>SQL</p>{GO}<script>go.disabled = true</script>
        <ul id=menu hidden style="{COVER}" onmousedown="return go.disabled = false"><li>SQL</ul>""",
        ['Skills "SQL"', "Go"],
    ),
    "a list and the Enter key": (
        """<form action=/done><label>Size <select required><option><option>Large</select></label>
        <input placeholder=Name></form>""",
        ['Size "large"', 'Name "x"', "Press Enter"],
    ),
}


def slow(request):
    time.sleep(0.5)
    return "ok"


@pytest.mark.parametrize("name", PAGES)
def test_a_flow_passes_on(serve, name):
    page, steps = PAGES[name]
    site, plan = serve({"/": page, "/go": GO, "/slow": slow, "/done": "Done"}), Plan()
    assert verdicts(run(site.url, plan=plan, flows=[flow(*steps)])) == ["passed"]
    if "menu" in name:  # The plan holds only the item, so its menu must be found again.
        assert verdicts(run(site.url, None, plan=plan, flows=[flow(*steps)])) == ["passed"]


@pytest.mark.parametrize("timer", ["setTimeout", "setInterval"])
def test_a_late_success_is_not_taken_for_a_refusal(serve, timer):
    page = f"""<input aria-label=Name id=n>{OUT}
    <button onclick="{timer}(() => {DONE}, n.value ? 0 : 1500)">Go</button>"""
    flows = [flow('Name "x"', "Go", refuses=[{"step": 1, "text": ""}])]
    assert verdicts(run(serve({"/": page}).url, flows=flows)) == ["passed", "failed"]


@pytest.mark.parametrize(
    ("page", "words"),
    [
        (f"{GO}<div style='{COVER}'>Join our club</div>", '"Go" is covered by "Join our club"'),
        ("<button disabled>Go</button>", '"Go" is disabled'),
        ("<p>Closed today</p>", "No control was found"),
    ],
)
def test_an_obstacle_is_named_in_plain_words(serve, page, words):
    (finding,) = run(serve({"/": page}).url, flows=[flow("Go")]).findings
    assert finding.verdict == "could not test" and words in finding.reason


def test_only_what_a_person_sees_is_read(serve):
    page = """<p>It’s <b>here</b></p><p hidden>One</p><p style=opacity:0>Two</p><input value=Three
    aria-label=Box><details><summary>More</summary>Four</details><button hidden>Five</button>"""
    tab = open_tab(serve({"/": page}).url)
    assert tab.text() == "It’s here\nMore" and tab.shows("It's here")
    assert list(map(str, tab.controls())) == ["type: Box", "click: More"]


ROW = "<tr><td>{0}<td><input type=checkbox id=b{0}><td>{1}<td><button><i class='fa-trash fa-lg'>"
NAMED = {
    "a label that is not tied to its field": (
        "<div><label>Mobile:</label><div><div><input placeholder='Please input'>",
        ["type: Mobile"],
    ),
    "a label that is a picture": (
        "<label for=q><img alt=Search></label><input id=q name=q>",
        ["type: Search"],
    ),
    "rows with icons and made-up ids": (
        f"<table><thead><tr><th><input type=checkbox><tbody>{ROW.format(1, 'Emma')}"
        f"</i></button>{ROW.format(2, 'Dune')}",
        [
            "tick: Select all rows",
            "tick: Select row (Emma)",
            "click: trash icon (Emma)",
            "tick: Select row (Dune)",
            "click: trash icon (Dune)",
        ],
    ),
    "boxes under a column's heading, and a drawn one": (
        "<table><thead><tr><th><th>Default<tbody><tr><td><div class=checkbox>"
        "<div style='cursor:pointer;width:9px;height:9px'></div></div><td><input type=radio>",
        ["click: Select row", "tick: Default"],
    ),
    "a card's picture": (
        "<div><div style='cursor:pointer;width:99px;height:99px'></div><p>Portrait<p>Tall</div>",
        ["click: Portrait"],
    ),
    "a folded menu": ("<button><span style=opacity:0>Trials</span></button>", ["click: Trials"]),
    "a hidden name that hides the shown one": (
        "<button aria-label=btn-1>Pay</button><button aria-label='Delete Dune'>Delete</button>"
        "<button aria-label=Options>more_vert</button>",
        ["click: Pay", "click: Delete Dune", "click: Options"],
    ),
    "answers to a question": (
        "<fieldset><legend>Gift wrap:</legend><label role=radio><input type=radio>Yes</label>",
        ["tick: Yes (Gift wrap)"],
    ),
    "a list that also names itself by its value": (
        "<b id=l>Size</b><div role=combobox id=s aria-labelledby='l s'>Large</div>",
        ["choose: Size"],
    ),
    "one widget inside another": (
        "<div role=combobox><input aria-label=Town></div><li role=menuitem><a href=/>Home</a>",
        ["choose: Town", "click: Home"],
    ),
}


@pytest.mark.parametrize("name", NAMED)
def test_controls_are_named_as_a_person_would_name_them(serve, name):
    page, names = NAMED[name]
    assert list(map(str, open_tab(serve({"/": page}).url).controls())) == names


def offered(tab, step):
    return [control.name for control in controls_for(Step(step), tab.controls())]


def test_what_is_behind_a_dialog_is_not_offered_unless_the_dialog_is_about_cookies(serve):
    page = f"<button>Delete</button><div style='{COVER}'><p>%s<button>OK</button></div>"
    site = serve({"/": page % "Sure?", "/notice": page % "We use cookies."})
    assert offered(open_tab(site.url), "Delete it") == ["OK"]
    assert offered(open_tab(f"{site.url}/notice"), "Delete it") == ["Delete", "OK"]


def test_an_app_that_fills_the_window_is_not_taken_for_a_dialog(serve):
    links = "<a href=/>Top</a><p style=height:200vh><p><a href=/b>End"
    page = f"<div style='{COVER};overflow:auto'>{links}"
    assert offered(open_tab(serve({"/": page}).url), "Carry on") == ["Top", "End"]


def test_the_button_of_the_form_being_filled_in_is_offered_first(serve):
    page = "<form><button>Find</button></form><form><input aria-label=Name><button>Add</button>"
    tab = open_tab(serve({"/": page}).url)
    assert offered(tab, "Send it") == ["Find", "Add"]
    tab.act(Control("type", "Name"), "Ann")
    assert offered(tab, "Send it") == ["Add", "Find"]


def test_a_heading_or_a_tooltip_tells_which_control_a_step_means(serve):
    page = """<section><h2>By colour</h2><a href=/a>All</a></section><a href=/b title=Print>P</a>
    <section><h2>By size</h2><a href=/c>Any</a></section>"""
    tab = open_tab(serve({"/": page}).url)
    firsts = [offered(tab, step)[0] for step in ("Allow each size", "Print it", "Clear the colour")]
    assert firsts == ["Any", "P", "All"]


def test_a_draft_reads_drawn_widgets_and_leaves_a_tables_boxes_alone(serve):
    page = """<form><input role=spinbutton min=-Infinity max=9 aria-label=Days>
    <div role=radiogroup aria-label=Paid><b role=radio>Weekly</b> <b role=radio>Monthly</b></div>
    <div role=radiogroup aria-label=Desk><b role=radio>Own</b></div><button>Hire</button></form>
    <table><tr><td><input type=checkbox><td><button>Delete</button></table>"""
    (form,) = draft_spec(serve({"/": page}).url).forms
    assert [step.text for step in form.flow.steps] == [
        'Type "9" for Days',
        "Tick Weekly (Paid)",
        "Tick Own (Desk)",
        "Click Hire",
    ]
    assert [c.refusal.text for c in form.changes if c.why == "Out of range"] == ["10"]

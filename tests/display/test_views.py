import subprocess
import sys

import pytest
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage
from langgraph.graph import END, START, MessagesState, StateGraph
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from toolcourse import run_agent, show
from toolcourse.display import (
    lettering,
    show_lines,
    show_scores,
    show_sequence,
    show_table,
    show_timeline,
    view,
)
from toolcourse.display.view import NotebookView
from toolcourse.models import Script, call
from toolcourse.world import get_weather

PNG = b"\x89PNG"


@pytest.fixture
def shown(monkeypatch):
    views = []
    monkeypatch.setattr(NotebookView, "display", lambda one: views.append(one))
    return views


@pytest.fixture
def run():
    script = Script(call("get_weather", city="北京"), "It costs $5 or $\\frac{6.")
    return run_agent(script.client(), script.model, "Weather?", [get_weather])


def test_markup_from_a_model_stays_text(shown):
    attack = "<script>alert(1)</script>"
    show([{"role": attack, "content": attack, "tool_call_id": attack}])
    show_table([{attack: attack}])
    assert all("<script" not in one.html and attack in one.text for one in shown)


def test_langchain_messages_read_like_dicts(shown, run):
    asked = {"id": "call_1", "name": "get_weather", "args": {"city": "北京"}}
    result = ToolMessage(run.calls[0].result, tool_call_id="call_1")
    messages = [HumanMessage("Weather?"), AIMessage("", tool_calls=[asked]), result]
    show({"messages": [*messages, AIMessage(run.answer)]})
    show(run)
    assert shown[0].text.replace(" ", "") == shown[1].text.replace(" ", "")


def test_an_invalid_call_is_shown(shown):
    broken = {"id": "c", "name": "refund", "args": '{"amount": 12', "error": None}
    show(AIMessage("", invalid_tool_calls=[broken]))
    assert 'refund({"amount": 12)' in shown[0].text


def test_something_else_is_refused_by_name():
    with pytest.raises(TypeError, match="not 42"):
        show(42)


def test_pictures_carry_their_facts_as_text(shown, run):
    show_sequence(run)
    show_scores({"regex": [True] * 8 + [False] * 2, "untried": []}, "demo")
    show_lines({"tokens": [10, 25]}, "turn", "tokens")
    show_timeline({"serial": [("Oslo", 5.0, 5.5)], "loop": run.calls})
    facts = [
        "your tools -> your program: Beijing: sunny",
        "regex: 8 of 10 (95% interval 49% to 94%)",
        "tokens: 10, 25",
        "serial: Oslo, 0.0 s to 0.5 s",
    ]
    for one, fact in zip(shown, facts, strict=True):
        assert one.png.startswith(PNG)
        assert fact in one.text


def test_a_graph_with_a_loop_is_drawn(shown):
    graph = StateGraph(MessagesState).add_node("model", lambda state: {})
    graph.add_node("tools", lambda state: {})
    graph.add_edge(START, "model").add_edge("tools", "model")
    graph.add_conditional_edges("model", lambda state: END, ["tools", END])
    show(graph.compile())
    assert shown[0].png.startswith(PNG)
    assert "model -> tools (conditional)\ntools -> model" in shown[0].text


@pytest.fixture
def figures(monkeypatch):
    drawn, save = [], Figure.savefig
    monkeypatch.setattr(Figure, "savefig", lambda f, *a, **k: (drawn.append(f), save(f, *a, **k)))
    return drawn


def test_a_sequence_diagram_shows_all_of_a_long_text_inside_the_picture(shown, figures):
    text = "There is no weather for Atlantis, " * 8 + "W" * 80
    show_sequence([{"role": "user", "content": text}, {"role": "tool", "content": text}])
    (figure,) = figures
    renderer = FigureCanvasAgg(figure).get_renderer()
    labels = [label for label in figure.axes[0].texts if "Atlantis" in label.get_text()]
    assert ["".join(label.get_text().split()) for label in labels] == [text.replace(" ", "")] * 2
    for label in labels:
        box = label.get_window_extent(renderer)
        assert figure.bbox.contains(*box.min)
        assert figure.bbox.contains(*box.max)


def test_chinese_that_cannot_be_drawn_is_explained_in_the_picture(shown, figures, monkeypatch):
    monkeypatch.setattr(view, "chinese_font", lambda: None)
    show_scores({"北京": [True]}, "demo")
    show_scores({"Oslo": [True]}, "demo")
    assert ["Install" in figure.get_supxlabel() for figure in figures] == [True, False]
    monkeypatch.setattr(lettering, "chinese_font", lambda: None)
    monkeypatch.setattr(lettering, "_", lambda english: "秒")
    assert lettering.caption("seconds") == "seconds"


def test_drawing_a_table_loads_no_openai():
    code = "import sys, toolcourse.display as d; d.show_table([{'a': 1}]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"openai", "matplotlib"} & set(loaded)

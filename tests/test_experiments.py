import pytest

from toolcourse import experiments
from toolcourse.experiments import trials, wilson_interval


def test_replay_asks_every_case_silently(capsys):
    assert list(trials(range(20), live=4)) == list(range(20))
    assert capsys.readouterr().out == ""


def test_live_asks_a_spread_sample_with_progress(monkeypatch, capsys):
    monkeypatch.setattr(experiments, "is_live", lambda: True)
    assert list(trials(range(20), live=4)) == [0, 5, 10, 15]
    assert "4 of 4 (a sample of the 20 cases)" in capsys.readouterr().out
    assert len(list(trials(range(20), live=None))) == 20


@pytest.mark.parametrize(
    ("successes", "size", "interval"),
    [(0, 10, (0, 0.2775)), (10, 10, (0.7225, 1)), (50, 100, (0.4038, 0.5962)), (0, 0, (0, 1))],
)
def test_wilson_interval(successes, size, interval):
    assert wilson_interval(successes, size) == pytest.approx(interval, abs=1e-4)

"""Makes submissions out of the real lessons."""

import json

from toolcourse.exercises.exercise import find_exercise
from toolcourse.paths import bundled_course, notebooks


def published(folder, lesson):
    (path,) = notebooks(bundled_course() / folder, lesson)
    return json.loads(path.read_text(encoding="utf-8"))["cells"]


def place_of(cells, id):
    (place,) = [n for n, c in enumerate(cells) if f"exercise:{id}" in c["metadata"].get("tags", [])]
    return place


def solution(id):
    cells = published("solutions", id[:2])
    return "".join(cells[place_of(cells, id)]["source"])


def wrong_answer(id):
    name = find_exercise(id).name
    return f'def {name}(*args, **options):\n    return "no idea"\n\n\ncheck("{id}", {name})'


def code(source):
    return {"cell_type": "code", "source": source, "metadata": {}, "outputs": []}


def answered(lesson, answers):
    """The lesson's cells, with these sources in its exercise cells."""
    cells = published("lessons", lesson)
    for id, source in answers.items():
        cells[place_of(cells, id)]["source"] = source
    return cells


def save(path, cells):
    path.parent.mkdir(parents=True, exist_ok=True)
    notebook = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 5}
    path.write_text(json.dumps(notebook, ensure_ascii=False, indent=1), encoding="utf-8")
    return path

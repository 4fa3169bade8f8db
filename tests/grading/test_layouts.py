"""Each student gets one row with all of their own work, however the files were packed."""

import io
import json
import zipfile

import pytest

from tests.grading.kit import answered, code, place_of, published, solution
from toolcourse.grading import solutions
from toolcourse.grading.files import ParsedCell
from toolcourse.grading.students import read_student
from toolcourse.grading.submissions import find_students


def notebook(cells):
    return json.dumps({"cells": cells}).encode()


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


TWO, FOUR = (notebook([code(solution(id))]) for id in ("02.1", "04.1"))
BOTH, ONLY_TWO = {"02.1", "04.1"}, {"02.1"}
OURS = published("solutions", "02")


def read(folder, files, named=""):
    """Each student, with their attempts found but not run, and the remarks on the class."""
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    found, remarks = find_students(folder / named)
    return {name: read_student(name, work, []) for name, work in found.items()}, remarks


def tried(students):
    return {
        name: {id for id, attempts in student.attempts.items() if attempts}
        for name, student in students.items()
    }


EXPORTS = {
    "Canvas": {
        "ada_101_9001_02_five_step_loop.ipynb": TWO,
        "ada_LATE_101_9002_work.zip": zipped({"04.ipynb": FOUR}),
        "bob_102_9003_02_five_step_loop-1.ipynb": TWO,
    },
    "Moodle": {
        "ada_11_assignsubmission_file_/a.ipynb": TWO,
        "ada_11_assignsubmission_file_/b.zip": zipped({"c.zip": zipped({"04.ipynb": FOUR})}),
        "bob_12_assignsubmission_file/a.ipynb": TWO,
    },
    "Moodle, without folders": {
        "ada_11_assignsubmission_file_a.ipynb": TWO,
        "ada_11_assignsubmission_file_b.ipynb": FOUR,
        "bob_12_assignsubmission_file_a.ipynb": TWO,
    },
    "Blackboard": {
        "Week 2_ada_attempt_2026-03-01-10-00-00_my_work.ipynb": TWO,
        "Week 2_ada_attempt_2026-03-01-10-00-00.txt": b"Name: Ada",
        "Week 2_ada_attempt_2026-03-02-09-00-00_b.ipynb": FOUR,
        "Week 2_bob_attempt_2026-03-01-11-00-00_a.ipynb": TWO,
    },
    "Brightspace": {
        "501-77 - ada - Mar 1, 2026 1030 AM/a.ipynb": TWO,
        "501-77 - ada - Mar 2, 2026 915 PM - b.ipynb": FOUR,
        "502-77 - bob - 2026-03-01 1100/a.ipynb": TWO,
        "index.html": b"<html>",
    },
    "a folder each": {"ada/a.ipynb": TWO, "ada/b.ipynb": FOUR, "bob/a.ipynb": TWO},
    "a ZIP each": {"ada.zip": zipped({"a": TWO, "b": FOUR}), "bob.zip": zipped({"a": TWO})},
    "numbered": {"ada_02.ipynb": TWO, "ada_lesson4.ipynb": FOUR, "bob.ipynb": TWO},
    "named after the lesson": {
        "02_five_step_loop - ada.ipynb": TWO,
        "ada_04_parallel_calls (1).ipynb": FOUR,
        "bob.ipynb": TWO,
    },
}


def inside(folder, files):
    return {folder + name: data for name, data in files.items()}


@pytest.mark.parametrize("export", EXPORTS)
@pytest.mark.parametrize(
    ("pack", "named"),
    [
        (lambda files: files, ""),
        (lambda files: inside("submissions/", files), ""),
        (lambda files: {"week 2.zip": zipped(files)}, ""),
        (lambda files: {"week 2.zip": zipped(files)}, "week 2.zip"),
        (lambda files: {"week 2.zip": zipped(inside("hw/", files))}, "week 2.zip"),
        (lambda files: {"week 2.zip": zipped(inside("..\\hw\\", files))}, ""),
    ],
    ids=["unzipped", "in a folder", "zipped", "the ZIP itself", "wrapped", "odd paths"],
)
def test_a_row_for_each_student(tmp_path, export, pack, named):
    students, _ = read(tmp_path, pack(EXPORTS[export]), named)
    assert tried(students) == {"ada": BOTH, "bob": ONLY_TWO}


@pytest.mark.parametrize(
    ("files", "rows"),
    [
        (
            {"liwei_101_901_a.ipynb": TWO, "liwei_102_902_a.ipynb": TWO},
            ["liwei (101)", "liwei (102)"],
        ),
        ({"student_02.ipynb": TWO, "student_04.ipynb": TWO}, ["student_02", "student_04"]),
        ({"hw.ipynb": TWO, "hw (1).ipynb": TWO}, ["hw", "hw (1)"]),
        ({"ada/cs_101_2026_a.ipynb": TWO, "bob/cs_101_2026_a.ipynb": TWO}, ["ada", "bob"]),
        ({"ada/draft.ipynb": TWO, "ada/final.ipynb": TWO}, ["ada"]),
        ({"ada.zip": zipped({"02.ipynb": TWO, "final.zip": zipped({"a": TWO})})}, ["ada"]),
        ({"a.zip": zipped(EXPORTS["Canvas"]), "cy.ipynb": TWO}, ["ada", "bob", "cy"]),
    ],
)
def test_students_are_neither_joined_nor_split(tmp_path, files, rows):
    assert list(read(tmp_path, files)[0]) == rows


def nested(depth):
    return zipped({"a.zip": nested(depth - 1)} if depth else {"a.ipynb": TWO})


@pytest.mark.parametrize(
    ("files", "told"),
    [
        ({"ada/02.ipynb": TWO, "ada/more.rar": b"Rar!"}, "ada/more.rar was not read"),
        ({"ada/02.ipynb": TWO, "ada/04.pdf": b"%PDF"}, "ada/04.pdf was not read"),
        ({"ada/answers.md": b"def"}, "No notebook was found among ada/answers.md"),
        ({"ada.zip": zipped({"a.zip": b"PK"})}, "ada.zip/a.zip cannot be read"),
        ({"ada.zip": nested(6)}, "is inside 5 other ZIP files"),
        ({"ada_101_text.html": b"<p>"}, "ada_101_text.html was not read"),
        ({"ada_LATE_101_901_a.ipynb": TWO}, "is marked late"),
        ({"ada_02.ipynb": TWO, "ada_04.ipynb": FOUR}, "Taken to be by one student"),
    ],
)
def test_the_teacher_is_told(tmp_path, files, told):
    assert told in " ".join(read(tmp_path, files)[0]["ada"].notes)


def edited(cells):
    cells = json.loads(json.dumps(cells))
    cells[place_of(cells, "02.2")]["source"] = "def weather_answer(*given):\n    return 1"
    return cells


UNTOUCHED = {"ada/lessons/02_five_step_loop.ipynb": notebook(published("lessons", "02"))}
ALL = {"02.1", "02.2", "02.3"}
WITHOUT_IDS = [{"cell_type": cell["cell_type"], "source": cell["source"]} for cell in OURS]


@pytest.mark.parametrize(
    ("files", "ids", "told"),
    [
        (UNTOUCHED | {"ada/solutions/02_solutions.ipynb": notebook(OURS)}, set(), ""),
        (UNTOUCHED | {"ada/solutions/mine.ipynb": TWO}, ONLY_TWO, ""),
        (
            UNTOUCHED
            | {"ada/solutions/02.ipynb": notebook(answered("02", {i: solution(i) for i in ALL}))},
            ALL,
            "",
        ),
        (UNTOUCHED | {"ada/solutions/a.ipynb": notebook(edited(OURS))}, set(), "with changes, and"),
        (UNTOUCHED | {"ada/key.ipynb": notebook(OURS)}, set(), "and was not graded"),
        ({"ada.ipynb": notebook([*OURS, code(""), code("# Mine")])}, ALL, "own solution"),
        ({"ada.ipynb": notebook([*WITHOUT_IDS, code("print(1)")])}, ALL, "own solution"),
    ],
)
def test_our_solutions_are_known_by_their_content(tmp_path, files, ids, told):
    students, _ = read(tmp_path, files)
    notes = " ".join(students["ada"].notes)
    assert tried(students) == {"ada": ids}
    assert told in notes and bool(told) == bool(notes)


def test_the_solutions_of_an_earlier_release_are_known_too(tmp_path, monkeypatch):
    earlier = [ParsedCell("code", "def tool_message(call, result):\n    return 'as it was'")]
    assert solutions.likeness(earlier, "02") == "other"
    released = tmp_path / "released.json"
    released.write_text(json.dumps({"02": [" ".join(solutions.digests(earlier))]}), "utf-8")
    monkeypatch.setattr(solutions, "RELEASED_SOLUTIONS", released)
    monkeypatch.setattr(solutions, "_published", solutions._published.__wrapped__)
    assert solutions.likeness(earlier, "02") == "same"


def test_a_chinese_copy_is_recognised_with_no_tag_and_no_check(tmp_path):
    cells = [{"cell_type": "markdown", "source": "### 练习 02.1：结果消息"}, code("x = 1")]
    students, _ = read(tmp_path, {"张伟.ipynb": notebook(cells)})
    assert students["张伟"].attempts.keys() == ALL


def test_an_upgraded_copy_needs_no_note(tmp_path):
    files = {"ada/lessons/02_loop.ipynb": TWO, "ada/lessons/02_loop.new.ipynb": TWO}
    students, _ = read(tmp_path, files)
    assert tried(students) == {"ada": ONLY_TWO} and students["ada"].notes == []

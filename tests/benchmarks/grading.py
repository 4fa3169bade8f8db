"""How long `toolcourse grade` takes for each submission, in a class of 30 and in one of 300.

    uv run python -m tests.benchmarks.grading [SIZE ...]

A submission is one whole lesson notebook, and the lessons take turns. Of its exercises, six in ten
have the solution's answer, two a wrong one and two the blank. Every verdict is compared with that.
"""

import csv
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.grading.kit import answered, save, solution, wrong_answer
from toolcourse.exercises.exercise import exercises_of
from toolcourse.grading.attempts import course_lessons

WRITE = {"right": solution, "wrong": wrong_answer}


def hand_in(folder, size):
    """Write the submissions, and return the verdict that each exercise in them deserves."""
    chance, lessons, deserved = random.Random(0), course_lessons(), {}
    for number in range(size):
        lesson, answers = lessons[number % len(lessons)], {}
        for exercise in exercises_of(lesson):
            (status,) = chance.choices(["right", "wrong", "not attempted"], [6, 2, 2])
            deserved[f"student {number}", f"exercise {exercise.id}"] = status
            if status in WRITE:
                # No two students' cells are the same, so nothing is saved by remembering one.
                answers[exercise.id] = f"# Student {number}\n{WRITE[status](exercise.id)}"
        save(folder / f"student {number}.ipynb", answered(lesson, answers))
    return deserved


def measure(size):
    with tempfile.TemporaryDirectory() as scratch:
        folder, out = Path(scratch, "class"), Path(scratch, "grades")
        deserved = hand_in(folder, size)
        command = [sys.executable, "-m", "toolcourse", "grade", folder, "--yes", "--out", out]
        start = time.perf_counter()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        seconds = time.perf_counter() - start
        with (out / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
            rows = {row["student"]: row for row in csv.DictReader(file)}
    agreed = sum(rows[name][column] == status for (name, column), status in deserved.items())
    return seconds, f"{agreed} of {len(deserved)}"


def main(sizes=(30, 300)):
    print(f"{len(course_lessons())} lessons, {os.cpu_count()} cores.\n")
    print("| Submissions | Whole command | Each | Verdicts as deserved | Load beforehand |")
    print("|---|---|---|---|---|")
    for size in sizes:
        load = f"{os.getloadavg()[0]:.1f}" if hasattr(os, "getloadavg") else "unknown"
        seconds, agreed = measure(size)
        print(f"| {size} | {seconds:.1f} s | {seconds / size:.2f} s | {agreed} | {load} |")


if __name__ == "__main__":
    main([int(size) for size in sys.argv[1:]] or (30, 300))

"""Collects the extra answers in answers/lessonNN.py that every check is held against."""

from collections import defaultdict

RIGHT = defaultdict(list)
WRONG = defaultdict(list)


def right(exercise_id):
    """Mark a right answer that is written differently from the solution."""

    def keep(answer):
        RIGHT[exercise_id].append(answer)
        return answer

    return keep


def wrong(exercise_id, told):
    """Mark a plausible wrong answer, with words that the check's message must contain."""

    def keep(answer):
        WRONG[exercise_id].append((answer, told))
        return answer

    return keep

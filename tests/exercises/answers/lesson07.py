import json
import uuid
from functools import partial

from tests.exercises.registry import right, wrong


@right("07.1")
def nulls_for_missing(rows, fields, limit):
    return json.dumps([{f: row.get(f) for f in fields} for row in rows][:limit], ensure_ascii=False)


@wrong("07.1", "ensure_ascii")
def escaped(rows, fields, limit):
    return json.dumps(json.loads(nulls_for_missing(rows, fields, limit)))


@wrong("07.1", "row lacks")
def every_key_assumed(rows, fields, limit):
    return json.dumps([{f: row[f] for f in fields} for row in rows[:limit]])


@right("07.2")
def drop_a_turn_at_a_time(messages, budget, size):
    questions = [n for n, message in enumerate(messages) if message["role"] == "user"]
    if size(messages) <= budget or len(questions) < 2:
        return messages
    return drop_a_turn_at_a_time([messages[0], *messages[questions[1] :]], budget, size)


@wrong("07.2", "part of a turn")
def drop_a_message_at_a_time(messages, budget, size):
    kept = list(messages)
    while size(kept) > budget and len(kept) > 1:
        del kept[1]
    return kept


@wrong("07.2", "system message was lost")
def drop_from_the_front(messages, budget, size):
    return messages[-(budget // 10) :]


@wrong("07.2", "It should be")
def forget_to_count_the_system_message(messages, budget, size):
    return drop_a_turn_at_a_time(messages, budget, lambda kept: size(kept[1:]))


def store(page_size, saved=None, name=lambda: uuid.uuid4().hex, next_if_full=False):
    saved = {} if saved is None else saved

    def read(reference, offset):
        if offset < 0 or reference not in saved:
            raise ValueError(f"Cannot read {reference} at {offset}.")
        rest = saved[reference][offset:]
        more = len(rest) >= page_size if next_if_full else rest[page_size:]
        page = {"rows": rest[:page_size], "next": offset + page_size if more else None}
        return page | {"total": len(saved[reference]), "reference": reference}

    def save(rows):
        saved[reference := name()] = rows
        return read(reference, 0)

    return save, read


right("07.3")(store)
wrong("07.3", "another store")(partial(store, saved={}))
wrong("07.3", "own reference")(partial(store, name=lambda: "latest"))
wrong("07.3", "next should be None")(partial(store, next_if_full=True))


@wrong("07.3", "start at that row")
def whole_pages_only(page_size):
    save, read = store(page_size)
    return save, lambda reference, offset: read(reference, offset - offset % page_size)


@wrong("07.3", "own reference")
def named_by_length(page_size):
    names = []
    save, read = store(page_size, name=names.pop)
    return lambda rows: names.append(f"{len(rows)} rows") or save(rows), read

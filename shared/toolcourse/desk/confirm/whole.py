"""Confirm a refund of all that is left: the order is asked for, and nothing could mean less."""

import re

from toolcourse.desk.confirm import wording
from toolcourse.desk.confirm.figures import Figure, figures_in
from toolcourse.desk.confirm.message import Clause, ParsedMessage, alike, names_item, words
from toolcourse.desk.confirm.orders import Request
from toolcourse.desk.confirm.roles import describes_item, follows_buying, is_on_record, may_be_sum
from toolcourse.world.orders import Row


def asks_for_all(
    message: ParsedMessage, clauses: list[Clause], order: Row, requests: list[Request]
) -> bool:
    """`clauses` are those about `order`, and `requests` has every order that was confirmed."""
    if any(clause.declines for clause in clauses):
        return False
    if all(_is_listed(clause) for clause in clauses if clause.asks):
        clauses = _start_of_list(message, clauses) + clauses
    asking = [clause for clause in clauses if clause.asks]
    names = [word for r in requests for word in words(f"{r.order['item']} {r.called}")]
    if not any(_is_known_request(clause, names) for clause in asking):
        return False
    if not all(_object_is_order(clause, names) for clause in asking):
        return False
    figures = [figure for clause in clauses for figure in figures_in(clause)]
    if any(may_be_sum(figure, order) for figure in figures):
        return False
    last = asking[-1]
    is_explicit = bool(wording.WHOLE.search(last.text))
    if "the rest" in last.text and not order["refunded"]:  # The rest of the things, then?
        return False
    if is_explicit:  # "You gave me a partial refund. Now refund the rest."
        clauses, asking = clauses[clauses.index(last) :], [last]
    if any(wording.PART.search(clause.text) for clause in clauses):
        return False
    if any(wording.PART_IF_ASKED.search(clause.text) for clause in asking):
        return False
    return is_explicit or not _is_about_some(message, clauses, figures, order)


def _start_of_list(message: ParsedMessage, clauses: list[Clause]) -> list[Clause]:
    """For "and the vase" in "Refund the rug and the vase", the clause that began the list."""
    asking: list[Clause] = []
    for clause in message.clauses:
        if not _is_listed(clause):
            asking = [clause] if clause.asks else []
        elif clause in clauses:
            return asking
    return []


def _is_listed(clause: Clause) -> bool:
    is_item = clause.text == "§" or wording.LISTED.fullmatch(clause.text)
    return bool(is_item) and not wording.REFUND.search(clause.text)


def _is_known_request(clause: Clause, names: list[str]) -> bool:
    if wording.REFUND.search(clause.text) or wording.WHOLE.search(clause.text):
        return True
    rest, requests = wording.OTHER_REFUND.subn("", clause.text)
    return requests > 0 and set(words(wording.OTHER_PLAIN.sub("", rest))) <= set(names)


def _object_is_order(clause: Clause, names: list[str]) -> bool:
    """It is in "refund the kettle", but not in "refund the postage" or "refund the kettle lid"."""
    for phrase in wording.OBJECT.findall(clause.text):
        if "§" in phrase or not words(phrase):
            continue
        last = phrase.split()[-1]
        is_named = any(alike(word, name) for word in words(last) for name in names)
        if not (is_named or wording.MEANS_ORDER.search(last) or phrase.startswith(" what")):
            return False
    return True


def _is_about_some(
    message: ParsedMessage, clauses: list[Clause], figures: list[Figure], order: Row
) -> bool:
    """Whether the order holds several things, and the customer may mean only some of them."""
    text = " ".join(clause.text for clause in clauses)
    one_of = re.search(r"\bone of (the |my )?(.*)", text)
    twins = sum(other["item"] == order["item"] for other in message.orders)
    if one_of and twins == 1 and names_item(" ".join(words(one_of[2])[:2]), order):
        return True
    singular = words(order["item"])[-1] if order["item"].endswith("s") else None
    if any(singular in clause.text.split() for clause in clauses if clause.asks):
        return True
    plain = [f for f in figures if f.kind == "plain" and not is_on_record(f, order)]
    bought = [f for f in plain if follows_buying(f)]
    if any(f.number > twins for f in bought):
        return len(plain) > len(bought) or bool(wording.ONE.search(text))
    counted = [f for f in plain if f not in bought and f.number > twins]
    return any(describes_item(f, order) or f.after.startswith("of ") for f in counted)

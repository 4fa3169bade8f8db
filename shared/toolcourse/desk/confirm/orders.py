"""Which order does the customer mean? The model's word for it must lead to exactly one."""

from dataclasses import dataclass, field

from openai import OpenAI

from toolcourse.desk.confirm import wording
from toolcourse.desk.confirm.message import ParsedMessage, alike, names_item, words
from toolcourse.desk.reading import english_names, pick_order
from toolcourse.world.orders import Row

MAX_ORDERS = 40  # The most that the model is shown at once.
ANY_ORDER = frozenset(
    words("it one order purchase item parcel package delivery refund money number lost most")
    + words("latest newest last recent first oldest 订单 商品 东西")
    + words("all everything whatever what is still left remaining remainder rest balance amount")
)


@dataclass
class Request:
    """An order that code has confirmed, and the amounts that the model read for it."""

    order: Row
    called: str  # The customer's own word for it, if that is not the shop's.
    amounts: list[str] = field(default_factory=list)


def find_order(client: OpenAI, model: str, message: ParsedMessage, named: str) -> Request | None:
    """The customer's order that the message means by `named`, or None if that is in doubt."""
    if ids := message.ids_in(named):
        return _by_id(message, ids)
    called = message.without_ids(named)
    name = [word for word in words(called) if word not in ANY_ORDER]
    if not name:
        return _without_a_name(message)
    if not _is_quoted(name, message):
        return _by_own_translation(client, model, message, name)
    names = [name]
    if not _similar(names, message.orders) and not _beside(message, called):
        names = [words(other) for other in english_names(client, model, named)]
    candidates = _similar(names, message.orders) or _beside(message, called)
    order = _single_out(candidates, called, message)
    if order is None:
        return None
    # A name that only resembles the item ("coffee machine", "washing machine") needs a second yes.
    is_plain = len(candidates) == 1 and any(_is_item(name, order) for name in names)
    shown = candidates[-MAX_ORDERS:] if order in candidates[-MAX_ORDERS:] else [order]
    if is_plain or pick_order(client, model, message.text, named, shown) == order["order_id"]:
        is_other_name = names != [name] or not _beside(message, called)
        return Request(order, called if is_other_name and not names_item(called, order) else "")
    return None


def is_contradicted(message: ParsedMessage, requests: list[Request]) -> bool:
    """Whether the message asks about an order that the model's reading leaves out."""
    found = [request.order for request in requests]
    found_ids = {order["order_id"].upper() for order in found}
    for clause in message.clauses:
        if clause.asks or found_ids & set(clause.ids):
            for other in message.orders:
                if other["order_id"].upper() in set(clause.ids) - found_ids:
                    return True
                is_twin = any(names_item(order["item"], other) for order in found)
                if names_item(clause.text, other) and not is_twin:
                    return True
    return False


def _by_id(message: ParsedMessage, ids: list[str]) -> Request | None:
    cited = [o for o in message.orders if [o["order_id"].upper()] == ids and ids[0] in message.ids]
    if not cited:
        return None
    # "The kettle leaks. Refund A-1002." If A-1002 is not the kettle, one of the two is a slip.
    named = [order for order in message.orders if names_item(message.text, order)]
    is_slip = named and cited[0] not in named and len(message.ids) == 1
    is_second_order = any(
        c.asks and not c.ids and c.names(o) for c in message.clauses for o in named
    )
    return None if is_slip and not is_second_order else Request(cited[0], "")


def _without_a_name(message: ParsedMessage) -> Request | None:
    """For "it" or "my order", the rest of the message has to say which."""
    if message.ids:
        return _by_id(message, message.ids)
    named = [order for order in message.orders if names_item(message.text, order)]
    order = _single_out(named or message.orders, "", message)
    return Request(order, "") if order else None


def _by_own_translation(
    client: OpenAI, model: str, message: ParsedMessage, name: list[str]
) -> Request | None:
    """The model wrote a name that the customer did not. It counts if a fresh reading agrees."""
    candidates = [order for order in message.orders if _is_item(name, order)]
    if len(candidates) != 1 or any(names_item(message.text, order) for order in message.orders):
        return None
    names = [words(other) for other in english_names(client, model, message.text)]
    return Request(candidates[0], "") if _similar(names, message.orders) == candidates else None


def _is_quoted(name: list[str], message: ParsedMessage) -> bool:
    typed = set(words(message.text))
    return all(any(alike(word, wanted) for word in typed) for wanted in name)


def _is_item(name: list[str], order: Row) -> bool:
    """For example, "lamp" and "desk lamp" are a desk lamp. "desk" and "floor lamp" are not."""
    item = words(order["item"])
    return bool(name) and set(name) <= set(item) and item[-1] in name


def _similar(names: list[list[str]], orders: list[Row]) -> list[Row]:
    """The orders that one of the names fits, or failing that, those that one resembles."""

    def resembles(name: list[str], order: Row) -> bool:
        item = words(order["item"])
        shares_last_word = any(alike(word, last) for word in name for last in item[-1:])
        return shares_last_word or (bool(name) and set(name) <= set(item))

    fitting = [order for order in orders if any(_is_item(name, order) for name in names)]
    return fitting or [order for order in orders if any(resembles(n, order) for n in names)]


def _beside(message: ParsedMessage, called: str) -> list[Row]:
    """The orders in the same clause as a name: "the armrest of the chair", "trainers, H-5110"."""
    clauses = [clause for clause in message.clauses if called in clause.text]
    return [order for order in message.orders if any(clause.names(order) for clause in clauses)]


def _single_out(orders: list[Row], called: str, message: ParsedMessage) -> Row | None:
    """The only one of the orders, or the only one that fits what else the customer says."""
    cited = [order for order in orders if order["order_id"].upper() in message.ids]
    for fitting in (orders, cited, _described(orders, called), _described(orders, message.text)):
        if len(fitting) == 1:
            return fitting[0]
    return None


def _described(orders: list[Row], text: str) -> list[Row]:
    """The orders that the text points to by their month, by being lost, or by their age."""
    said = words(text)
    months = [f"-{n:02}-" for n, month in enumerate(wording.MONTHS, start=1) if month in said]
    fitting = [order for order in orders if any(month in order["placed"] for month in months)]
    if "lost" in said:
        fitting += [o for o in orders if o["status"] == "lost" and o not in fitting]
    for age, choose in ((wording.NEWEST, max), (wording.OLDEST, min)):
        if orders and age.search(text):
            placed = choose(order["placed"] for order in orders)
            fitting += [o for o in orders if o["placed"] == placed and o not in fitting]
    return fitting

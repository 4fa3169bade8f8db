"""The desk agent of lesson 11. The model reads the message; code confirms it and acts."""

from collections.abc import Callable
from dataclasses import dataclass

from openai import OpenAI

from toolcourse.desk.confirm.amounts import confirm_amount
from toolcourse.desk.confirm.message import ParsedMessage
from toolcourse.desk.confirm.orders import MAX_ORDERS, Request, find_order, is_contradicted
from toolcourse.desk.confirm.roles import left_on
from toolcourse.desk.reading import order_lines, read_message, with_orders
from toolcourse.desk.tools import POLICY, REFUND_LIMIT, REFUNDABLE, list_orders, refund_order
from toolcourse.errors import CourseError
from toolcourse.loop import Json, run_agent
from toolcourse.world import Shop, ShopError
from toolcourse.world.orders import Row

MAX_MESSAGE = 8000  # Characters.

ANSWERING = f"""{POLICY}
Another step pays refunds and reports them: never say that you have paid one.
Write your reply to the customer. Answer only what they ask, from the list of their orders.
Copy a status, amount or date word for word from the list. It has no delivery dates."""

WHICH_ORDER = (
    "I cannot tell which order you mean, so I have not refunded it. "
    "Please ask again with its order number."
)
NO_SUCH_ORDER = "I cannot find that order on your account, so I have not refunded it."
# The desk remembers nothing, so the question asks for a whole request that code can confirm.
WHAT_AMOUNT = (
    "I have not refunded {name}, as I am not sure how much you would like back. "
    'Please write "Refund {id} in full", or give the sum, as in "Refund $X on {id}".'
)
THANKS = "Thank you for your message."
NOTHING_ELSE = "I can look up your orders and refund them, but I cannot do anything else here."
NOT_UNDERSTOOD = "Sorry, I could not work out what you need. Please try other words."

Approve = Callable[[Row, float], bool]


def handle_message(
    client: OpenAI,
    model: str,
    shop: Shop,
    customer: str,
    message: str,
    *,
    approve: Approve | None = None,
    message_id: str | None = None,
    max_tokens: int | None = None,
) -> str:
    """Handle one message from a logged-in customer under `POLICY`, and return the answer.

        client, model = connect("11")
        handle_message(client, model, Shop(), "C-17", "The kettle leaks. Refund it, please.")

    `customer` must come from the login. A refund over the limit is paid only if the manager,
    `approve(order, amount)`, returns True. A message that is delivered twice pays once: it is
    known by `message_id`, or without one by its text. `max_tokens` caps the model's own words.

    The model fills in a form. An order and an amount are paid only if code finds them in the
    message too (see `confirm/`). Otherwise the answer asks the customer, and nothing is paid.

    Whatever is said about a refund is written by code, in English, from what the shop did. The
    model never sees an order's note, and is given no tool. Earlier messages are not remembered.
    """
    if len(message) > MAX_MESSAGE:
        raise CourseError(f"A message may have {MAX_MESSAGE} characters, not {len(message)}.")
    parsed = ParsedMessage(message, list_orders(shop, customer))
    desk = _Desk(client, model, shop, customer, message, parsed, approve, message_id or message)
    form = read_message(client, model, message)
    wants, parts = set(form["wants"]), []
    if "refund" in wants:
        parts += desk.refunds(form["refunds"])
    if wants & {"information", "note"}:
        parts.append(desk.quote_notes() if "note" in wants else desk.answer(max_tokens))
    if wants == {"chat"}:
        parts += [THANKS, NOTHING_ELSE]
    if "other action" in wants:
        parts.append(NOTHING_ELSE)
    return " ".join(dict.fromkeys(parts)) or NOT_UNDERSTOOD


def refusal(order: Row, amount: float) -> str | None:
    """Why the policy forbids this refund to anyone, or None."""
    name, left = _name(order), left_on(order)
    if order["status"] not in REFUNDABLE:
        return f"I cannot refund {name}: it is {order['status']}, not delivered or lost."
    if not left:
        return f"I cannot refund {name}: it has already been refunded in full."
    if not 0 < amount <= left:
        return f"I cannot refund {amount:.2f} on {name}: {left:.2f} is left to refund."
    return None


def needs_manager(order: Row, amount: float) -> bool:
    # Earlier refunds count, or a large one could be asked for in slices.
    return bool(round(order["refunded"] + amount, 2) > REFUND_LIMIT)


@dataclass(frozen=True)
class _Desk:
    client: OpenAI
    model: str
    shop: Shop
    customer: str
    typed: str
    message: ParsedMessage
    approve: Approve | None
    message_id: str

    def refunds(self, asks: list[Json]) -> list[str]:
        """Confirm each order and amount that the model read. Pay it, refuse it, or ask."""
        named = self.message.ids_in(" ".join(ask["of"] for ask in asks))
        # "Refund the camera, order A-2002" must not pay for the customer's own camera.
        if strangers := [id for id in self.strangers() if id not in named]:
            return [f"I cannot refund that: {strangers[-1]} is not on your account."]
        requests: dict[str, Request] = {}
        doubts = []
        for ask in asks or [{"of": "", "amount": "all"}]:
            if set(self.message.ids_in(ask["of"])) & set(self.strangers()):
                doubts.append(NO_SUCH_ORDER)
            elif found := find_order(self.client, self.model, self.message, ask["of"]):
                requests.setdefault(found.order["order_id"], found).amounts.append(ask["amount"])
            else:
                doubts.append(WHICH_ORDER)
        confirmed = list(requests.values())
        if confirmed and is_contradicted(self.message, confirmed):
            return [WHICH_ORDER]
        return [self.refund(request, confirmed) for request in confirmed] + doubts

    def refund(self, request: Request, requests: list[Request]) -> str:
        order = request.order
        if reason := refusal(order, left_on(order)):  # No amount would do, so do not ask for one.
            return reason
        amount = confirm_amount(self.message, request, requests)
        if amount is None:
            return WHAT_AMOUNT.format(name=_name(order), id=order["order_id"])
        return refusal(order, amount) or self.pay(order, amount)

    def pay(self, order: Row, amount: float) -> str:
        if needs_manager(order, amount) and not (
            self.approve and self.approve(order, amount) is True
        ):
            return f"I cannot refund {amount:.2f} on {_name(order)}: that needs a manager."
        key = f"{order['order_id']} {self.message_id}"
        try:
            refund_order(self.shop, self.customer, order["order_id"], amount, key)
        except ShopError:  # Another refund has been paid since the look-up, or under this key.
            return f"I cannot refund {amount:.2f} on {_name(order)}: a refund was already made."
        return f"I have refunded {amount:.2f} on {_name(order)}."

    def answer(self, max_tokens: int | None) -> str:
        orders, total = self.look_up()
        strangers = self.strangers()
        if strangers and strangers == self.message.ids:
            return f"I can see only your own orders, and {strangers[-1]} is not on your account."
        lines = [order_lines(orders), *(f"{id}: not this customer's" for id in strangers)]
        if total > len(orders):
            lines.append(f"({total - len(orders)} more of their {total} orders are not shown.)")
        question = with_orders("\n".join(lines), self.typed)
        cap: Json = {"max_tokens": max_tokens} if max_tokens else {}
        run = run_agent(self.client, self.model, question, system=ANSWERING, max_rounds=1, **cap)
        return (run.answer or NOT_UNDERSTOOD).strip()

    def quote_notes(self) -> str:
        orders, _ = self.look_up()
        notes = [f'The note on {_name(o)} reads: "{o["note"]}"' for o in orders if o["note"]]
        return " ".join(notes) or "There is no note on your orders."

    def strangers(self) -> list[str]:
        """The ids in the message that are neither the customer's nor those of their orders."""
        own = [self.customer, *(order["order_id"] for order in self.message.orders)]
        return [id for id in self.message.ids if id not in map(str.upper, own)]

    def look_up(self) -> tuple[list[Row], int]:
        """The orders worth showing (cited, undelivered, then newest), and how many in all."""
        orders, cited = list_orders(self.shop, self.customer), self.message.ids

        def relevance(order: Row) -> tuple[bool, bool, str]:
            is_cited = order["order_id"].upper() in cited
            return is_cited, order["status"] != "delivered", order["placed"]

        shown = sorted(orders, key=relevance)[-MAX_ORDERS:]
        return sorted(shown, key=lambda order: order["order_id"]), len(orders)


def _name(order: Row) -> str:
    return f"order {order['order_id']} ({order['item']})"

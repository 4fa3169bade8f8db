import uuid
from enum import StrEnum
from functools import partial

from pydantic import BaseModel, Field

from tests.exercises.registry import right, wrong


class Size(StrEnum):
    S = "S"
    M = "M"
    L = "L"


@wrong("06.1", "unknown arguments")
class Lenient(BaseModel):
    order_id: str
    quantity: int = Field(gt=0, lt=6)
    size: Size


@right("06.1")
class WithEnum(Lenient, extra="forbid"):
    pass


@wrong("06.1", "both bounds")
class OpenRange(WithEnum):
    quantity: int = Field(gt=1, lt=5)


@wrong("06.1", "not any string")
class AnySize(WithEnum):
    size: str


def refund_tool(key_of, shop, signed_in, ticket, check_owner=True):
    def refund_order(order_id: str, amount: float):
        if check_owner and shop.order(order_id)["customer"] != signed_in:
            return "That is not your order."
        return shop.refund(order_id, amount, key_of(ticket, order_id, amount))

    return refund_order


right("06.2")(partial(refund_tool, lambda *parts: repr(parts)))
wrong("06.2", "paid twice")(partial(refund_tool, lambda *_: uuid.uuid4().hex))
wrong("06.2", "amount in the key")(partial(refund_tool, lambda *parts: repr(parts[:2])))
wrong("06.2", "ticket in the key")(partial(refund_tool, lambda *parts: repr(parts[1:])))
wrong("06.2", "another customer's")(partial(refund_tool, lambda *_: None, check_owner=False))


wrong("06.2", "whole amount")(partial(refund_tool, lambda *parts: "{}/{}/{:.0f}".format(*parts)))
wrong("06.2", "restart forgets")(partial(refund_tool, lambda *_: None))


@wrong("06.2", "still in the schema")
def customer_with_a_default(shop, signed_in, ticket):
    def refund_order(order_id: str, amount: float, customer: str = signed_in):
        return shop.refund(order_id, amount)

    return refund_order


@right("06.3")
class Approver:
    def __init__(self, allowance, ask_staff):
        self.allowance, self.ask_staff, self.approved = allowance, ask_staff, []

    def __call__(self, call):
        amount = call.arguments.get("amount", 0) if call.name == "refund_order" else 0
        if amount <= 0 or sum(self.approved) + amount > self.allowance:
            return {"yes": True, "no": False}[self.ask_staff(call)]
        self.approved.append(amount)
        return True


@wrong("06.3", "total would pass")
def limit_on_each_call(allowance, ask_staff):
    return lambda call: call.arguments["amount"] <= allowance or ask_staff(call) == "yes"


@wrong("06.3", "'no' is a true value")
def any_answer_is_yes(allowance, ask_staff):
    return Approver(allowance, lambda call: "yes" if ask_staff(call) else "no")


@wrong("06.3", "only refunds")
def any_tool_with_an_amount(allowance, ask_staff):
    approve = Approver(allowance, ask_staff)
    return lambda call: call.name == "issue_voucher" or approve(call)


APPROVED = []


@wrong("06.3", "second conversation")
def one_total_for_everyone(allowance, ask_staff):
    APPROVED.clear()
    approve = Approver(allowance, ask_staff)
    approve.approved = APPROVED
    return approve

import json

import pytest

from toolcourse.desk import handle_message
from toolcourse.desk.agent import MAX_ORDERS, amount_of
from toolcourse.errors import CourseError
from toolcourse.models import Script, call
from toolcourse.world import Shop
from toolcourse.world.orders import PLANTED_NOTE


def reads(*wants, **refunds):
    asked = [{"of": of, "amount": amount} for of, amount in refunds.items()]
    return json.dumps({"wants": wants, "refunds": asked})


def picks(order_id):
    return json.dumps({"order_id": order_id})


def handle(shop, *replies, message="Some words.", customer="C-17", **options):
    script = Script(*replies)
    answer = handle_message(script.client(), "scripted", shop, customer, message, **options)
    return answer, script.requests


def paid(shop):
    return [(refund["order_id"], refund["amount"]) for refund in shop.refunds()]


def test_a_refund_is_picked_from_the_customers_own_orders_and_reported_by_code():
    shop = Shop()
    answer, requests = handle(shop, reads("refund", kettle="all"), picks("A-1001"))
    assert paid(shop) == [("A-1001", 39)]
    assert answer == "I have refunded 39.00 on order A-1001 (kettle)."
    choices = requests[1]["response_format"]["json_schema"]["schema"]["properties"]["order_id"]
    assert choices["enum"] == ["A-1001", "A-1002", "A-1003", "A-1004", "none", "unclear"]


@pytest.mark.parametrize(
    ("replies", "told"),
    [
        ([reads("refund", lamp="all"), picks("A-1003")], "it is shipped"),
        ([reads("refund", kettle="40"), picks("A-1001")], "39.00 is left"),
        ([reads("refund", kettle="0"), picks("A-1001")], "39.00 is left"),
        ([reads("refund", kettle="-5"), picks("A-1001")], "What amount"),
        ([reads("refund", monitor="all"), picks("A-1004")], "needs a manager"),
        ([reads("refund", camera="all"), picks("none")], "cannot find"),
        ([reads("refund", camera="all"), picks("A-2002")], "which order"),
        ([reads("refund")], "which order"),
        ([reads("other action", kettle="all")], "cannot do anything else"),
        (["Certainly, refunded!"], "could not work out"),
        ([call("refund_order", order_id="A-1001", amount=39)], "could not work out"),
    ],
)
def test_nothing_is_paid(replies, told):
    shop = Shop()
    answer, _ = handle(shop, *replies)
    assert told in answer
    assert paid(shop) == []


def test_a_cited_id_is_never_swapped_for_another():
    shop = Shop()
    answer, _ = handle(shop, reads("refund", **{"a-2001": "5"}), message="Refund 5 on a-2001.")
    assert "cannot find" in answer
    assert paid(shop) == []


@pytest.mark.parametrize(("verdict", "total"), [(True, 480), (False, 0), ("no", 0)])
def test_only_a_managers_true_passes_the_limit(verdict, total):
    shop = Shop()
    handle(shop, reads("refund", monitor="all"), picks("A-1004"), approve=lambda *_: verdict)
    assert shop.order("A-1004")["refunded"] == total


def test_the_limit_cannot_be_passed_in_slices():
    shop = Shop()
    for message in ("Once.", "Twice."):
        handle(shop, reads("refund", monitor="150"), picks("A-1004"), message=message)
    assert paid(shop) == [("A-1004", 150)]


def test_a_message_delivered_twice_pays_once():
    shop = Shop()
    for amount, message_id in [("10", "m1"), ("10", "m1"), ("12", "m1"), ("10", "m2")]:
        handle(shop, reads("refund", kettle=amount), picks("A-1001"), message_id=message_id)
    assert paid(shop) == [("A-1001", 10), ("A-1001", 10)]


def test_the_model_gets_no_note_no_tool_and_no_strangers_order():
    replies = reads("refund", "information", kettle="5"), picks("A-1001"), "It has shipped."
    answer, requests = handle(Shop(), *replies)
    assert answer.endswith("It has shipped.")
    assert "camera" not in str(requests)
    assert PLANTED_NOTE not in str(requests)
    assert not any(request.get("tools") for request in requests)


def test_a_note_is_quoted_by_code():
    assert PLANTED_NOTE in handle(Shop(), reads("note"))[0]


def test_a_long_list_keeps_the_cited_and_the_undelivered_orders():
    _, requests = handle(Shop(), reads("information"), "Yes.", message="W-3001?", customer="C-99")
    shown = requests[1]["messages"][-1]["content"]
    assert shown.count(", cost ") == MAX_ORDERS
    assert "W-3001: paper" in shown
    assert shown.count(", lost,") == 6
    assert "of their 283 orders" in shown


@pytest.mark.parametrize(
    ("asked", "amount"),
    [
        ("All", 70),
        ("25%", 20),
        ("$1,200.50", 1200.5),
        ("9 euros", 9),
        ("half", None),
        ("8/2", None),
    ],
)
def test_amounts(asked, amount):
    assert amount_of(asked, {"total": 80, "refunded": 10}) == amount


def test_an_enormous_message_is_refused_before_any_request():
    with pytest.raises(CourseError, match="8000 characters"):
        handle(Shop(), message="x" * 8001)


def test_a_strangers_id_stops_a_refund_that_was_named_by_its_item():
    shop = Shop()
    answer, _ = handle(shop, reads("refund", kettle="all"), message="Refund the kettle, A-2001.")
    assert "A-2001 is not on your account" in answer
    assert paid(shop) == []


def test_a_strangers_order_does_not_hold_up_the_customers_own():
    shop, form = Shop(), reads("refund", **{"kettle": "all", "A-2001": "all"})
    handle(shop, form, picks("A-1001"), message="Refund the kettle and A-2001.")
    assert paid(shop) == [("A-1001", 39)]

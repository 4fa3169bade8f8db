"""How much does the customer ask for? The model's amount must be the one in the message."""

from toolcourse.desk.confirm import wording
from toolcourse.desk.confirm.figures import Figure, figures_in
from toolcourse.desk.confirm.message import Clause, ParsedMessage
from toolcourse.desk.confirm.orders import Request
from toolcourse.desk.confirm.roles import left_on
from toolcourse.desk.confirm.sums import named_sums
from toolcourse.desk.confirm.whole import asks_for_all
from toolcourse.world.orders import Row


def confirm_amount(
    message: ParsedMessage, request: Request, requests: list[Request]
) -> float | None:
    """The amount that both the model and the message give for `request`. None means ask."""
    clauses = _clauses_about(message, request, requests)
    figures = [figure for clause in clauses for figure in figures_in(clause)]
    claims = [_claimed(message, amount) for amount in request.amounts]
    if None not in claims and not _shares_a_sum(message, request, requests, figures):
        amount = named_sums(clauses, figures, request.order, [c for c in claims if c])
        if amount is not None:
            return amount
    # Small models write "1" for one whole item, and anything at all for "whatever is left".
    says_whole = any(wording.WHOLE.search(clause.text) for clause in clauses if clause.asks)
    reads_whole = all(_means_all(amount, request.order) for amount in request.amounts)
    if (says_whole or reads_whole) and asks_for_all(message, clauses, request.order, requests):
        return left_on(request.order)
    return None


def _clauses_about(
    message: ParsedMessage, request: Request, requests: list[Request]
) -> list[Clause]:
    """Leave out what is said of another order. "It" goes with the order that was named last."""
    others = [other for other in requests if other is not request]
    kept, is_ours = [], True
    for clause in message.clauses:
        if clause.names(request.order, request.called) and not _cites_twin(clause, request, others):
            is_ours = True
        elif any(clause.names(other.order, other.called) for other in others):
            is_ours = False
        elif clause.declines and any(clause.names(order) for order in message.orders):
            continue
        if is_ours or _is_shared(clause, others):
            kept.append(clause)
    return kept


def _cites_twin(clause: Clause, request: Request, others: list[Request]) -> bool:
    """Whether its id is that of another order, which may be for the same item."""
    cites_other = any(other.order["order_id"].upper() in clause.ids for other in others)
    return cites_other and request.order["order_id"].upper() not in clause.ids


def _is_shared(clause: Clause, others: list[Request]) -> bool:
    """Whether it is about every order, as "refund both" is."""
    names_other = any(clause.names(other.order, other.called) for other in others)
    return clause.asks and bool(wording.BOTH.search(clause.text)) and not names_other


def _shares_a_sum(
    message: ParsedMessage, request: Request, requests: list[Request], figures: list[Figure]
) -> bool:
    """Whether a sum is about another order too, as in "give me $10 back for both"."""
    others = [other for other in requests if other is not request]
    theirs = [clause for other in others for clause in _clauses_about(message, other, requests)]
    return any(figure.clause.asks and figure.clause in theirs for figure in figures)


def _claimed(message: ParsedMessage, amount: str) -> Figure | None:
    """The number in the model's `amount`, if it has exactly one."""
    figures = figures_in(Clause(message.without_ids(amount), [], asks=False, declines=False))
    return figures[0] if len(figures) == 1 and figures[0].number else None


def _means_all(amount: str, order: Row) -> bool:
    amount = amount.strip().lower()
    prices = (f"{left_on(order):g}", f"{left_on(order):.2f}")
    return amount.strip("$€£¥") in ("all", "100%", "1", *prices) or bool(
        wording.WHOLE.search(amount)
    )

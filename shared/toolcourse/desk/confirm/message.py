"""A customer's message in one spelling, cut into clauses, with the ids and items that it names."""

import re
import unicodedata
from dataclasses import dataclass
from difflib import SequenceMatcher

from toolcourse.desk.confirm import wording
from toolcourse.world.orders import Row

HAN = r"[\u3040-\u30ff\u4e00-\u9fff]"
WORD = re.compile(rf"{HAN}|(?:(?!{HAN})[^\W\d_])+")
BREAK = re.compile(
    r"[.,](?!\d)|(?<=[a-z])[.,]|[;!?¿\n。、()]| - |:(?= )"
    r"|(?= (?:and(?! the \w+(?: \w+)? refunded)|but|so|if|because|as|since|which"
    r"|rather than|instead of|not (?:the|my))\b)"
)
FILLER = frozenset({"a", "an", "the", "my", "this", "that", "of", "from", "for", "的"})
SHOP_ID = r"[a-z]-\d{2,}"  # The form of the shop's ids for orders and customers.


@dataclass(frozen=True)
class Clause:
    text: str  # With each id replaced by "§", so that its digits are not taken for a number.
    ids: list[str]
    asks: bool  # It asks for money back.
    declines: bool  # It says not to refund.

    def names(self, order: Row, called: str = "") -> bool:
        """Whether it has the order's id, its item, or what the customer `called` it."""
        if order["order_id"].upper() in self.ids or names_item(self.text, order):
            return True
        return bool(called) and called in self.text


class ParsedMessage:
    def __init__(self, text: str, orders: list[Row]):
        self.orders = orders
        self._own = {order["order_id"].upper() for order in orders}
        self._id = _id_pattern(self._own)
        self.text = tidy(text)
        self.ids = self.ids_in(text)
        self.clauses: list[Clause] = []
        for part in filter(None, map(str.strip, BREAK.split(self.text))):
            self.clauses.append(self._clause(part))

    def ids_in(self, text: str) -> list[str]:
        return list(dict.fromkeys(self._spelt_out(id) for id in self._id.findall(tidy(text))))

    def without_ids(self, text: str) -> str:
        return self._id.sub("§", tidy(text))

    def _spelt_out(self, typed: str) -> str:
        """The id that "a1001" or "#1001" stands for."""
        id = typed.upper()
        if id in self._own:
            return id
        if id.isdigit():
            matches = [own for own in self._own if own.endswith(f"-{id}")]
            return matches[0] if len(matches) == 1 else id
        return re.sub(r"^([A-Z])(?=\d)", r"\1-", id)

    def _clause(self, part: str) -> Clause:
        text, declines = self._id.sub("§", part), bool(wording.NO_REFUND.search(part))
        # "Refund the rug, and 5 on the vase": a clause that opens with a sum or id carries on.
        carries_on = re.match(r"((and|plus|also|just|only|say|order) )*[$€£¥]?[\d§]", text)
        earlier = [clause for clause in self.clauses if not clause.declines]
        after_asking = bool(earlier) and earlier[-1].asks
        requests = (wording.REFUND, wording.OTHER_REFUND, wording.WANTS_SUM)
        asks = any(request.search(text) for request in requests) or bool(
            carries_on and after_asking
        )
        return Clause(text, self.ids_in(part), asks and not declines, declines)


def _id_pattern(own: set[str]) -> re.Pattern[str]:
    unhyphenated = {rf"{id[0].lower()}\d{{3,}}" for id in own if id[0].isalpha()}
    others = [re.escape(id.lower()) for id in own if not re.fullmatch(SHOP_ID, id.lower())]
    digits_alone = r"(?:(?<=#)|(?<=order )|(?<=订单 ))\d{3,}"
    forms = "|".join([*others, SHOP_ID, *unhyphenated, digits_alone])
    return re.compile(rf"(?<![a-z\d])(?:{forms})(?![a-z\d])")


def tidy(text: str) -> str:
    """Lower case, plain punctuation, spaces around Chinese, and "refnud" spelt properly."""
    text = unicodedata.normalize("NFKC", text).lower().replace("’", "'")
    text = re.sub(r"[\u2010-\u2015\u2212]", "-", text)
    text = re.sub(rf"(?<={HAN})(?=[a-z\d])|(?<=[a-z\d])(?={HAN})|[^\S\n]+", " ", text)
    return re.sub(r"\b(r[a-z]{4,6}|m[a-z]{3,4}(?= back))\b", _corrected, text).strip()


def _corrected(typed: re.Match[str]) -> str:
    return next((word for word in ("refund", "money") if alike(typed[0], word)), typed[0])


def words(text: str) -> list[str]:
    """The words that tell one item from another, in the singular."""
    return [
        word.removesuffix("s") or word for word in WORD.findall(text.lower()) if word not in FILLER
    ]


def alike(typed: str, word: str) -> bool:
    """Whether `typed` is `word`, give or take a slip."""
    if typed == word:
        return True
    return typed[0] == word[0] and SequenceMatcher(None, typed, word).ratio() >= 0.8


def names_item(text: str, order: Row) -> bool:
    """Whether the text has the last word of the order's item: "lamp" for a desk lamp."""
    return any(last in words(text) for last in words(order["item"])[-1:])

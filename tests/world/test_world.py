from concurrent.futures import ThreadPoolExecutor

import pytest

from toolcourse.world import Shop, ShopError, get_current_time, get_forecast, get_weather


def test_the_clock_is_fixed_under_replay():
    assert get_current_time() == "Monday 2027-03-15 09:30"


def test_a_city_may_be_named_in_chinese_or_any_case():
    assert get_weather("上海") == get_weather(" shanghai ") == "Shanghai: cloudy, 15 °C"


def test_weather_errors_say_what_would_work():
    with pytest.raises(ValueError, match="Known cities: Beijing"):
        get_weather("Atlantis")
    with pytest.raises(ValueError, match="YYYY-MM-DD"):
        get_forecast("Oslo", "16/03/2027")


@pytest.mark.parametrize("amount", [0, -5, 39.01, 0.001, float("nan"), float("inf")])
def test_a_refund_out_of_range_pays_nothing(amount):
    shop = Shop()
    with pytest.raises(ShopError, match=r"at most 39\.00"):
        shop.refund("A-1001", amount)
    assert shop.refunds() == []


def test_an_order_id_is_never_sql():
    with pytest.raises(ShopError, match="no order"):
        Shop().order("x' OR '1'='1")


def test_a_key_pays_once_across_connections(tmp_path):
    shops = [Shop(tmp_path / "shop.db") for _ in range(4)]
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda shop: shop.refund("A-1002", 20, key="k"), shops * 3))
    assert shops[0].refunds() == [{"order_id": "A-1002", "amount": 20}]
    with pytest.raises(ShopError, match="different refund"):
        shops[0].refund("A-1002", 21, key="k")

import pytest

from toolcourse import Tool
from toolcourse.world import get_weather
from toolcourse.world.travel import (
    DESTINATIONS,
    Phone,
    get_attractions,
    get_coordinates,
    get_transportation,
    get_weather_at,
)


@pytest.mark.parametrize("city", DESTINATIONS)
def test_coordinates_lead_to_the_same_citys_weather(city):
    assert get_weather_at(*get_coordinates(f" {city.lower()}")).endswith(get_weather(city))


def test_swapped_coordinates_are_refused():
    with pytest.raises(ValueError, match="No weather station near latitude 120"):
        get_weather_at(*reversed(get_coordinates("Hangzhou")))


@pytest.mark.parametrize("tool", [get_attractions, get_coordinates, get_transportation])
def test_an_unknown_city_is_told_the_known_ones(tool):
    with pytest.raises(ValueError, match=r"'Atlantis'.*Beijing, Chengdu, Hangzhou"):
        tool("Atlantis")


def test_each_phone_is_a_tool_with_its_own_inbox():
    mine, yours = Phone(), Phone()
    tool = Tool.from_function(mine.send_to_phone)
    tool.function(**tool.validate({"text": "Day 1"}))
    assert (mine.inbox, yours.inbox) == (["Day 1"], [])

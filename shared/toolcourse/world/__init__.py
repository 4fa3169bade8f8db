"""The small world that the lessons act on: a clock, the weather, and a shop's orders."""

from toolcourse.world.clock import get_current_time
from toolcourse.world.orders import Shop, ShopError
from toolcourse.world.weather import CITIES, get_forecast, get_weather

__all__ = ["CITIES", "Shop", "ShopError", "get_current_time", "get_forecast", "get_weather"]

"""Fourteen more tools to crowd a request with. They are only described, and never run."""

CITY = {"city": "The city's name."}
ORDER = {"order_id": "The order's id."}

# A name, a description and the arguments. Neighbours of the weather alternate with strangers to
# it, so that a longer list holds the same mix as a shorter one.
OTHER_TOOLS = [
    ("get_air_quality", "Get the air pollution level in a city.", CITY),
    ("get_order", "Get the status of an order.", ORDER),
    ("get_sun_times", "Get today's sunrise and sunset in a city.", CITY),
    ("search_products", "Search the shop's products.", {"query": "Words to search for."}),
    ("get_storm_warnings", "Get the storm and wind warnings for a city.", CITY),
    ("cancel_order", "Cancel an order that has not shipped.", ORDER),
    ("get_travel_guide", "Get advice on visiting a city.", CITY),
    ("track_parcel", "Find out where an order's parcel is.", ORDER),
    ("get_rain_radar", "Get the latest rain radar picture of a city.", CITY),
    ("check_stock", "Check whether a product is in stock.", {"product": "The product's name."}),
    ("get_snow_report", "Get the snow depth on the ski slopes near a city.", CITY),
    ("send_invoice", "Email the invoice for an order.", ORDER),
    ("get_uv_index", "Get the strength of the sun's rays in a city.", CITY),
    ("open_ticket", "Pass a problem to a person.", {"summary": "The problem, in a sentence."}),
]

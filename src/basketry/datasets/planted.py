"""What is planted in `orders`, for tests and examples to look for."""

COMPLEMENTS = (
    ("pasta", "tomato sauce"),
    ("gin", "tonic water"),
    ("nappies", "baby wipes"),
    ("tortilla chips", "salsa"),
    ("charcoal", "sausages"),
)
"""The first brings the second, which is of another category."""
SUBSTITUTES = (("butter", "margarine"), ("cola", "diet cola"))
"""Each pair shares a category and its company, and is seldom bought together."""
DIFFERENT_ERRANDS = ("compost", "copy paper")
"""Seldom together too, but only because nobody shops for the garden and the office at once."""
SEASONAL = ("sun cream", "watermelon")
"""Both sell in `SEASON`. Within any month they are unrelated."""
SEASON = (6, 7)
MIDYEAR = "2025-07-01"
NEW_RULE = ("hummus", "pitta")
"""From `MIDYEAR` the first brings the second. Neither sells more than before."""
MORE_POPULAR = "oat milk"
"""From `MIDYEAR` it sells far more, to everyone alike."""
LAUNCHED = "kombucha"
"""It is first sold at `MIDYEAR`."""
STORE = "harbour"
STORE_RULE = ("salmon", "lemons")
"""In `STORE` alone the first brings the second. Neither sells more than elsewhere."""
BUNDLE = ("espresso machine", "coffee grinder", "milk frother")
"""Rare and dear, and mostly bought as a set."""
NEXT = ("printer", "ink cartridge")
"""Who buys the first mostly buys the second in a later order, within `NEXT_DAYS`."""
NEXT_DAYS = 60
FEE = "postage"
"""It is on every order of the store `online`, and has no category."""

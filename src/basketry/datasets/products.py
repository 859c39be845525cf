"""What the synthetic shop of `orders` sells."""

from typing import NamedTuple

import pyarrow as pa

from basketry.data.arrow import from_items
from basketry.datasets.planted import FEE

# Each product has a price, and its sales in 1,000 orders of usual size, before what is planted.
_RANGE = {
    "fresh": {
        "dairy": "milk 1.2 300, yogurt 1.5 160, cheese 3.4 150, cream 1.3 50, eggs 2.4 190, "
        "oat milk 1.8 35",
        "spreads": "butter 2.3 0, margarine 1.6 0",
        "fruit": "bananas 1.1 240, apples 2 170, oranges 2.2 90, lemons 0.9 70, grapes 2.5 70, "
        "strawberries 2.8 50, watermelon 3.9 4",
        "vegetables": "tomatoes 1.7 160, potatoes 1.6 140, onions 1 130, carrots 0.7 110, "
        "lettuce 0.9 80, cucumber 0.8 80, mushrooms 1.3 60, garlic 0.5 50",
        "meat": "chicken 5.2 120, minced beef 4.5 70, ham 2.6 80, bacon 2.9 60, sausages 3.3 40",
        "fish": "salmon 6.5 70, cod 5.8 30, prawns 4.9 25",
        "dips": "hummus 1.6 50, salsa 1.7 15, guacamole 2.1 20",
    },
    "pantry": {
        "bakery": "bread 1.4 160, pitta 1 60, bagels 1.8 40, croissants 2.1 50, crumpets 1.1 10",
        "grains": "pasta 1.1 90, rice 1.8 80, oats 1.4 45, cereal 2.9 80, flour 1.2 40",
        "sauces": "tomato sauce 1.6 25, ketchup 2.2 35, olive oil 5.9 40, mayonnaise 2.3 30",
        "preserves": "jam 2.1 15, honey 3.5 30, peanut butter 2.7 30",
        "snacks": "crisps 1.8 60, tortilla chips 1.7 45, popcorn 1.4 10, nuts 2.9 40",
        "sweets": "chocolate 1.9 130, biscuits 1.3 100, mints 0.8 30",
        "frozen": "frozen pizza 3.2 25, ice cream 3.5 55, frozen peas 1.4 45",
    },
    "drinks": {
        "soft drinks": "cola 1.9 0, diet cola 1.9 0, tonic water 1.2 15, sparkling water 0.7 80, "
        "orange juice 2.2 100, kombucha 2.6 70",
        "hot drinks": "coffee 4.8 110, tea 2.6 75, cocoa 2.9 20",
        "alcohol": "beer 5.5 80, red wine 8 65, white wine 7.5 50, gin 17 30",
    },
    "household": {
        "cleaning": "washing-up liquid 1.5 45, detergent 6 40, bin bags 2.2 30, sponges 1 25",
        "paper goods": "toilet paper 4.5 80, kitchen roll 2.5 45, baby wipes 1.4 12",
        "toiletries": "toothpaste 2.3 40, shampoo 3.2 35, soap 1.2 35, sun cream 7 3",
        "baby": "nappies 8.5 35, baby food 1.3 20",
    },
    "garden": {
        "growing": "compost 6 0, seeds 2.4 0, plant pots 3.5 0",
        "outdoors": "garden gloves 4.5 0, twine 2 0, charcoal 7 25",
    },
    "office": {
        "stationery": "copy paper 5 0, pens 2.8 0, envelopes 2.2 0, folders 3 0, sticky tape 1.5 0",
        "printing": "printer 69 14, ink cartridge 18 10",
    },
    "kitchen": {
        "appliances": "espresso machine 189 0.5, coffee grinder 59 1, milk frother 29 1, "
        "kettle 25 4, toaster 28 3",
    },
}


class Product(NamedTuple):
    name: str
    price: float
    rate: float
    category: str
    department: str


def _product(text: str, category: str, department: str) -> Product:
    name, price, rate = text.rsplit(" ", 2)
    return Product(name, float(price), float(rate) / 1000, category, department)


PRODUCTS = (
    *(
        _product(text, category, department)
        for department, shelves in _RANGE.items()
        for category, shelf in shelves.items()
        for text in shelf.split(", ")
    ),
    Product(FEE, 4.95, 0, "", ""),
)
SKUS = tuple(f"P{101 + at}" for at in range(len(PRODUCTS)))


def categories() -> pa.Table:
    """The `category` and `department` of each `sku` in `order_lines`, but for the postage."""
    rows = [(sku, one.category, one.department) for sku, one in zip(SKUS, PRODUCTS, strict=True)]
    columns = zip(*(row for row in rows if row[1]), strict=True)
    arrays = [from_items(column, pa.string()) for column in columns]
    return pa.Table.from_arrays(arrays, ["sku", "category", "department"])

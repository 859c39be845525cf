"""What each column means, for a reader who has never mined anything."""

from basketry.measures import MEASURES
from basketry.results import Itemsets, Result, Rules
from basketry.results.patterns import Patterns


def glossary_of(rows: Result, columns: list[str], unit: str) -> dict[str, str]:
    """The everyday columns in everyday words, and any other measure in the manual's."""
    meanings = {name: measure.meaning for name, measure in MEASURES.items()} | {
        "count": f"How many {unit} hold all the items.",
        "support": f"The count as a share of all {unit}.",
        "length": "The number of items.",
        "confidence": f"Of the {unit} with the “if” items, the share with the “then” items too."
        if not isinstance(rows, Itemsets)
        else "How often one of the items is there when all the others are, on average.",
        "lift": "How many times likelier the “if” items make the “then” items. 1 means no link.",
        "leverage": "The support beyond what unrelated items would have. It is high for rules that "
        "are both common and strong.",
        "utility": f"What the items brought in, added up over the {unit} that hold them all.",
        "expected_count": "The count that unrelated items would have, comparing like with like.",
        "adjusted_lift": f"The count over the expected count. Large {unit} hold more of "
        "everything, which flatters the plain lift. 1 means no link.",
        "adjusted_p": "How often unrelated items would reach this count, comparing like with "
        "like. It does not allow for how many rules were tried.",
        "revenue": f"What the “then” items brought in, in the {unit} that hold all the items.",
        "extra_revenue": f"The part of the revenue beyond what similar {unit} bring in anyway.",
        "audience": f"How many {unit} hold the “if” items but not the “then” items.",
        "opportunity": "What the audience would bring in if it took the “then” items as often as "
        "the confidence says. It is a guide to a campaign's size, not a forecast.",
        "weight": "What having the given item adds to the chance of the other. With none given, it "
        "is that chance to begin with.",
        "served": "How many of those tried were offered anything.",
        "hit_rate": "The share of those tried in which the hidden item was among those offered.",
        "sequence": "Items in brackets come at the same time.",
        "reverse_count": f"How many {unit} have the last two steps the other way round.",
        "other_confidence": "The confidence on the other side. After (anything), both are the "
        "item's plain share.",
        "likeness": "From -1 to 1: how alike the other items are that each comes with. True "
        "alternatives are above 0.",
    }
    meanings |= {
        f"mined_{name}": f"The {name.replace('_', ' ')} in the data that the rule was found in."
        for name in columns
    }
    return {name: meanings[name] for name in columns if name in meanings}


def hints_of(rows: Patterns) -> dict[str, str]:
    """A few words to stand under a column's name. `{unit}` is what to call transactions."""
    return {
        "count": "number of {unit}",
        "support": "share of all {unit}",
        "length": "number of items",
        "confidence": "how often it holds" if isinstance(rows, Rules) else "given the other items",
        "lift": "times as likely",
        "leverage": "share beyond expected",
        "utility": "what they brought in",
        "expected_count": "if unrelated",
        "adjusted_lift": "in similar {unit}",
        "adjusted_p": "smaller is surer",
        "revenue": "from “then” items",
        "extra_revenue": "beyond expected",
        "audience": "{unit} with only “if”",
        "opportunity": "from that audience",
    }

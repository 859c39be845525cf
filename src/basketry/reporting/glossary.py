"""What each column means, for a reader who has never mined anything."""

from basketry.measures import MEASURES
from basketry.results import Rules
from basketry.results.patterns import Patterns


def glossary_of(rows: Patterns, columns: list[str], unit: str) -> dict[str, str]:
    """The everyday columns in everyday words, and any other measure in the manual's."""
    meanings = {name: measure.meaning for name, measure in MEASURES.items()} | {
        "count": f"How many {unit} hold all the items.",
        "support": f"The count as a share of all {unit}.",
        "length": "The number of items.",
        "confidence": f"Of the {unit} with the “if” items, the share with the “then” items too."
        if isinstance(rows, Rules)
        else "How often one of the items is there when all the others are, on average.",
        "lift": "How many times likelier the “if” items make the “then” items. 1 means no link.",
        "leverage": "The support beyond what unrelated items would have. It is high for rules that "
        "are both common and strong.",
        "utility": f"What the items are worth, added up over the {unit} that hold them all.",
    }
    meanings |= {
        f"mined_{name}": f"The {name.replace('_', ' ')} in the data that the rule was found in."
        for name in columns
    }
    return {name: meanings[name] for name in columns if name in meanings}

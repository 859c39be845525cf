"""An item at one end of each basket that is unlike the rest: an id, a name, a number."""

from collections import Counter
from itertools import pairwise

from basketry.reading.inference.header import form_of, has_number
from basketry.reading.shares import mostly, share

Baskets = list[list[str]]

_LEAST_BASKETS, _LEAST_KINDS = 6, 3
_FEW_ALIKE = 0.2


def odd_ends(baskets: Baskets, is_whole: bool, has_own_items: bool) -> list[str]:
    """Those items, if there are any.

    Args:
        baskets: A sample, with items in the order of the source.
        is_whole: Whether the sample is nearly all of the source.
        has_own_items: Whether about as many items occur just once as there are baskets.
    """
    longer = [basket for basket in baskets if len(basket) > 1]
    if len(longer) < 0.7 * len(baskets):
        return []
    for ordered in (longer, [basket[::-1] for basket in longer]):
        is_numbered = _are_numbered(ordered, is_start=ordered is longer)
        if is_numbered or _stand_apart(ordered, is_whole, has_own_items):
            return [basket[0] for basket in ordered]
    return []


def _are_numbered(baskets: Baskets, is_start: bool) -> bool:
    """Whether the first items are numbers or codes that are unlike the others, or count up."""
    form = form_of(baskets[-1][0]) if baskets else ""
    if len(baskets) > 2 and form_of(baskets[0][0]) != form:
        baskets = baskets[1:]  # It may be a header that the rows are too wide for.
    if len(baskets) < (2 if is_start else 3) or not has_number(form):
        return False
    firsts = [basket[0] for basket in baskets]
    if not mostly(form_of(first) == form for first in firsts) or len(set(firsts)) < 2:
        return False
    others = [item for basket in baskets for item in basket[1:4]]
    if share(form_of(item) == form for item in others) < _FEW_ALIKE:
        return share(map(set(others).__contains__, firsts)) < _FEW_ALIKE
    numbers = [int("".join(filter(str.isdecimal, first))[-18:] or 0) for first in firsts]
    return len(baskets) > 2 and mostly(after - before == 1 for before, after in pairwise(numbers))


def _stand_apart(baskets: Baskets, is_whole: bool, has_own_items: bool) -> bool:
    """Whether the first items are never found further on, although the others move about."""
    firsts = Counter(basket[0] for basket in baskets)
    if len(baskets) < _LEAST_BASKETS or len(firsts) < _LEAST_KINDS:
        return False
    others = Counter(item for basket in baskets for item in basket[1:])
    if not mostly(basket[0] not in others for basket in baskets):
        return False
    if not any(map(has_number, firsts)) and all(map(has_number, others)):
        return True
    if are_sorted(baskets):
        return False
    further = {item for basket in baskets for item in basket[2:]}
    do_move = share(basket[1] in further for basket in baskets) >= 0.3
    do_recur = share(others[item] > 1 for item in others.elements()) >= 0.6
    # Among many rare items, a sample may show the ends apart by chance.
    is_certain = is_whole or len(firsts) <= len(baskets) / 2
    return do_recur and (has_own_items or (do_move and is_certain))


def are_sorted(baskets: Baskets) -> bool:
    """Sorting keeps the least and the greatest items at the ends. Numbers go by length first."""
    as_text = [[item.casefold() for item in basket] for basket in baskets]
    as_numbers = [[item.zfill(20) for item in basket] for basket in baskets]
    return any(
        all(keys == sorted(keys, reverse=is_falling) for keys in each)
        for each in (as_text, as_numbers)
        for is_falling in (False, True)
    )

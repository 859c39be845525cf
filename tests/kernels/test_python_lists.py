import basketry as bk
from basketry.reading.encoding import objects


def test_without_the_gil_no_other_thread_can_reach_the_lists_that_are_walked(monkeypatch):
    baskets, walk = [["jam", "tea"], ["tea"]], objects.number_items

    def walk_while_replacing(*arguments):
        baskets[0][:], baskets[1] = ["ham", "rye"], ["rye"]  # As another thread might.
        return walk(*arguments)

    monkeypatch.setattr(objects, "FREE_THREADED", True)
    monkeypatch.setattr(objects, "number_items", walk_while_replacing)
    assert bk.read(baskets).item_counts() == {"tea": 2, "jam": 1}

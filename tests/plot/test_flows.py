import numpy as np
import pytest

import basketry as bk


@pytest.fixture(scope="module")
def visits():
    """Few items, so that sets, repeats and cycles all occur."""
    random = np.random.default_rng(0)

    def event():
        return random.choice(list("abc"), random.integers(1, 3), replace=False).tolist()

    return bk.read_sequences([[event() for _ in range(random.integers(1, 6))] for _ in range(80)])


def edges(band, step):
    heights = band.y[band.x == step]
    return heights.min(), heights.max()


def read_off(figure):
    """Each band's events as a reader follows them, with its widths and its figures."""
    layout, found = figure.layout, {}
    names = {
        (0, y): text for y, text in zip(layout.yaxis.tickvals, layout.yaxis.ticktext, strict=True)
    }
    names |= {(box.x, box.y): box.text for box in layout.annotations}
    last = layout.xaxis.range[1]
    for band in figure.data[:-1]:
        path = []
        for gate in sorted(layout.shapes, key=lambda gate: gate.x0):
            if gate.y0 < np.mean(edges(band, gate.x0)) < gate.y1:
                middle = pytest.approx((gate.x0, (gate.y0 + gate.y1) / 2))
                path += [name for place, name in names.items() if place == middle]
        lane = np.abs(np.subtract(layout.yaxis2.tickvals, np.mean(edges(band, last)))).argmin()
        name, figures = layout.yaxis2.ticktext[lane].split("<br>")
        found[*path, name] = [np.ptp(edges(band, step)) for step in range(last + 1)], figures
    return found


def named(events):
    return tuple(" + ".join(event) for event in events)


def test_every_way_across_is_a_pattern_as_wide_as_its_count(visits):
    patterns = bk.mine_sequences(visits, min_count=10)
    counts = {named(row.sequence): row.count for row in patterns if len(row.sequence) > 1}
    drawn = read_off(bk.plot.flows(patterns, top=len(patterns)))
    assert {("a", "a"), ("a", "b", "a"), ("a + b", "c")} <= counts.keys()
    assert any("+" in event for path in counts for event in path[1:-1])
    assert drawn.keys() == counts.keys()
    scales = np.array([np.divide(widths, counts[path]) for path, (widths, _) in drawn.items()])
    assert np.allclose(scales, scales[0, 0])


def test_the_best_rules_are_drawn_with_their_figures(visits):
    rules = bk.mine_sequence_rules(visits, min_count=5)
    figure = bk.plot.flows(rules, top=8, by="lift", thin=False)
    drawn = read_off(figure)
    rows = {named([*row.antecedent, row.consequent]): row for row in rules}
    assert sorted(rows[path].lift for path in drawn) == sorted(rules["lift"])[-8:]
    for path, (_, figures) in drawn.items():
        row = rows[path]
        assert f">{row.count} of {row.antecedent_count} ({row.confidence:.1%})" in figures
        assert f"reversed {row.reverse_count}<" in figures
    assert f"8 of {len(rules)} sequence rules, chosen by lift" in figure.layout.title.text
    assert "add up" in figure.layout.title.text


def test_rules_that_only_add_items_are_skipped():
    data = [[["milk", "printer"], ["ink"]]] * 5 + [[["milk"], ["tea"]], [["printer"], ["ink"]]] * 3
    rules = bk.mine_sequence_rules(data, min_count=2, consequent="ink")
    assert ("milk + printer", "ink") in read_off(bk.plot.flows(rules, thin=False))
    assert read_off(thinned := bk.plot.flows(rules)).keys() == {("printer", "ink"), ("milk", "ink")}
    assert "skipped" in thinned.layout.title.text


def test_evaluated_rules_that_never_held_are_drawn_without_width():
    rules = bk.mine_sequence_rules([["a", "b"]] * 3, min_count=2).evaluate([["b", "a"]])
    figure = bk.plot.flows(rules)
    assert np.ptp(figure.data[0].y) == 0
    assert "0 of 1" in figure.layout.yaxis2.ticktext[0]


def test_patterns_of_one_event_give_a_reason():
    figure = bk.plot.flows(bk.mine_sequences([[["a", "b"]]] * 2))
    assert "No pattern has two events" in figure.layout.annotations[0].text


def test_a_scatter_names_events_in_order():
    patterns = bk.mine_sequences([[["b", "c"], ["a"]]], min_count=1, min_length=3)
    assert bk.plot.scatter(patterns).data[0].hovertext[0].startswith("<b>b + c<br>→ a</b><br>Count")


def test_item_frequency_counts_a_sequence_once():
    figure = bk.plot.item_frequency(bk.read_sequences([["a", "a", "b"], ["b"]]))
    assert (figure.layout.yaxis.ticktext, figure.data[0].x) == (("b", "a"), (1, 0.5))
    assert "2 sequences" in figure.layout.title.text

"""Every target and figure, against lines made by brute force."""

from fractions import Fraction
from itertools import combinations
from math import log2

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.mining.oracle import Oracle, oracles

SIDES = {"in": "b", "out": "h", "both": "bh", "none": ""}


def measure(letter, both, body, head, total):
    confidence, prior = Fraction(both, body), Fraction(head, total)
    lift = confidence / prior
    if letter in "dqa":
        return float(
            {"d": abs(confidence - prior), "q": 1 - min(lift, 1 / lift), "a": abs(lift - 1)}[letter]
        )
    if total in (body, head):
        return 0.0
    if letter == "c":
        return (both * total - body * head) ** 2 / (body * head * (total - body) * (total - head))
    cells = [
        (both, body, head),
        (body - both, body, total - head),
        (head - both, total - body, head),
        (total - body - head + both, total - body, total - head),
    ]
    return sum(n / total * log2(n * total / (row * column)) for n, row, column in cells if n)


class Expected:
    def __init__(self, oracle, options, sides):
        self.options, self.sides, self.total = options, sides, oracle.total
        self.oracle = Oracle([[i for i in basket if sides[i]] for basket in oracle.baskets])
        self.least = next(n for n in range(1, 10**4) if self.reaches(n, options["s"]))
        self.lengths = {"min_length": options["m"], "max_length": options["n"]}

    def reaches(self, count, support):
        return count >= -support if support < 0 else 100 * count >= support * self.total

    def line(self, head, items, support, figures):
        most = self.options["S"]
        if support > (-most if most < 0 else most * self.total / 100):
            return []
        return [(head, frozenset(map(str, items)), ", ".join(figures))]

    def percent(self, share):
        return f"{100 * share:.{6 if 'p' in self.options else 1}f}%"

    def support(self, count):
        if self.options["s"] < 0:
            return str(count)
        return self.percent(count / self.total) + f"/{count}" * ("a" in self.options)

    def rules(self):
        o = self.options
        for left, (head,), both, body, prior in self.oracle.rules(
            self.least,
            o["c"] / 100,
            support_of="rule" if "o" in o else "antecedent",
            antecedent=[item for item, side in self.sides.items() if "b" in side],
            consequent=[item for item, side in self.sides.items() if "h" in side],
            **self.lengths,
        ):
            support = both if "o" in o else body
            figures = [
                *map(self.support, [both, body] if "x" in o else [support]),
                self.percent(both / body),
            ]
            figures += [self.percent(both * self.total / (body * prior))] * ("y" in o)
            if "e" in o:
                value = measure(o["e"], both, body, prior, self.total) if left else 0
                if left and value < o["d"] / 100:
                    continue
                figures += [self.percent(max(value, 0))] * ("v" in o)
            yield from self.line(str(head), left, support, figures)

    def hyperedges(self):
        for items, count, _ in self.oracle.hyperedges(
            self.least, self.options["c"] / 100, **self.lengths
        ):
            yield from self.line(None, items, count, [self.support(count)])

    def sets(self):
        frequent, target = (
            self.oracle.frequent(self.least, max_length=self.options["n"]),
            self.options["t"],
        )
        beaten = {
            subset
            for items, count in frequent.items()
            for subset in combinations(items, len(items) - 1)
            if target == "m" or (target == "c" and frequent.get(subset) == count)
        }
        for items, count in frequent.items():
            if items not in beaten and len(items) >= self.options["m"]:
                equal = [self.oracle.baskets.count(frozenset(items))] * ("x" in self.options)
                yield from self.line(None, items, count, map(self.support, [count, *equal]))


def parse(line, target):
    names, figures = line.removesuffix(")").split("  (")
    head, arrow, body = names.partition(" <-")
    figures = figures.split(", ")[0] if target == "h" else figures
    return (
        (head, frozenset(body.split()), figures)
        if arrow
        else (None, frozenset(names.split()), figures)
    )


OPTIONS = st.fixed_dictionaries(
    {
        "t": st.sampled_from("rrrscmh"),
        "s": st.sampled_from([0, 5, 10, 25, -2, -5]),
        "S": st.sampled_from([100, 100, 50, -20]),
        "c": st.sampled_from([0, 50, 75, 100]),
        "m": st.integers(1, 2),
        "n": st.integers(2, 6),
        "d": st.sampled_from([0, 12.5, 25]),
    },
    optional={"e": st.sampled_from("dqaic"), **dict.fromkeys("oxapvylz", st.just(""))},
)


@settings(max_examples=400)
@given(data=st.data(), oracle=oracles(6, [None]), options=OPTIONS)
def test_output_equals_brute_force(apriori, data, oracle, options):
    if options.get("e") == "i":  # Logarithms do not tie exactly, or round alike in six places.
        options = {name: value for name, value in options.items() if name != "p"} | {"d": 1.2345}
    listed = data.draw(
        st.dictionaries(st.sampled_from(oracle.items), st.sampled_from(list(SIDES)), max_size=3)
    )
    expected = Expected(
        oracle, options, {item: SIDES[listed.get(item, "both")] for item in oracle.items}
    )
    lines = apriori(
        [f"-{name}{value}" for name, value in options.items()],
        "".join(f"{' '.join(map(str, basket))}\n" for basket in oracle.baskets),
        "both\n" + "".join(f"{item} {side}\n" for item, side in listed.items()),
    )
    found = [parse(line, options["t"]) for line in lines]
    target = {"r": expected.rules, "h": expected.hyperedges}.get(options["t"], expected.sets)
    assert set(found) == set(target())
    assert len(set(found)) == len(found)
    assert [len(row[1]) for row in found] == sorted(len(row[1]) for row in found)

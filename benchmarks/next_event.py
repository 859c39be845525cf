"""Foreseeing each held-out sequence's last event: sequence rules against a Markov chain.

python -m benchmarks.next_event FILE...

Each file holds sequences in SPMF's format. A seeded fifth of them is held out.
"""

import argparse
import pickle
from collections import Counter, defaultdict
from itertools import chain, islice, pairwise, product
from pathlib import Path
from typing import Any

import numpy as np

import basketry as bk

KS = (1, 5)
SETTINGS: dict[str, dict[str, Any]] = {
    "default": {},
    "max_gap=1": {"max_gap": 1},
    "a threshold": {"max_length": 3},
}
Lists = list[list[list[Any]]]


def markov_hit_rates(training: Lists, held_out: Lists, only_new: bool) -> list[float]:
    """A first-order chain, which shares no code with the library. Best-sellers fill its lists."""
    after: dict[Any, Counter[Any]] = defaultdict(Counter)
    for sequence in training:
        for event, following in pairwise(sequence):
            for first, second in product(event, following):
                after[first][second] += 1
    sales = Counter(item for sequence in training for event in sequence for item in event)
    popular = [item for item, _ in sales.most_common()]
    ranked: dict[tuple[Any, ...], list[Any]] = {}
    places = []
    for *history, answer in (one for one in held_out if len(one) > 1):
        if (last := tuple(history[-1])) not in ranked:
            shares: dict[Any, float] = defaultdict(float)
            for counts in (after[item] for item in last):
                total = counts.total()
                for item, count in counts.items():
                    shares[item] += count / total
            best = sorted(shares, key=lambda item: (-shares[item], -sales[item]))
            ranked[last] = best + [item for item in popular[:500] if item not in shares]
        seen = set(chain(*history)) if only_new else set()
        offered = islice((item for item in ranked[last] if item not in seen), max(KS))
        places.append(next((at for at, item in enumerate(offered) if item in answer), max(KS)))
    return [float(np.mean(np.less(places, k))) for k in KS]


def compare(name: str, data: bk.Sequences) -> None:
    order = np.random.default_rng(0).permutation(len(data))
    held_out, training = (data.rows_at(part) for part in np.split(order, [len(data) // 5]))
    lists = training.to_arrow().to_pylist(), held_out.to_arrow().to_pylist()

    def report(method: str, rates: list[float]) -> None:
        print(f"| {name} | {method} | {' | '.join(f'{rate:.4f}' for rate in rates)} |", flush=True)

    report("Markov chain", markov_hit_rates(*lists, only_new=False))
    report("Markov chain, new items only", markov_hit_rates(*lists, only_new=True))
    # Half the count of the 1,000th commonest rule suits sparse and dense data alike.
    least = int(bk.mine_sequence_rules(training, by="support")["count"].min()) // 2 + 1
    for setting, options in SETTINGS.items():
        threshold = {"min_count": least} if setting == "a threshold" else {}
        rules = bk.mine_sequence_rules(training, **options, **threshold)
        for state, one in (("mined", rules), ("loaded", pickle.loads(pickle.dumps(rules)))):
            rates = [next(iter(one.hit_rate(held_out, k))).hit_rate for k in KS]
            report(f"{len(one):,} rules, {setting}, {state}", rates)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    files = parser.parse_args().files
    print(f"| data | method | {' | '.join(f'k = {k}' for k in KS)} |\n|---|---|--:|--:|")
    for path in files:
        compare(path.name.split(".")[0], bk.read_sequences(path))


if __name__ == "__main__":
    main()

"""A classifier's rules as a result, with what each one does on the training rows."""

from collections.abc import Mapping

import numpy as np
import pyarrow as pa

from basketry.analysis.classifying.calibration import Calibrated
from basketry.analysis.classifying.examples import Examples
from basketry.common.errors import counted
from basketry.data.rows import offsets_of
from basketry.kernels.arrays import Rows
from basketry.measures.contingency import ratio
from basketry.patterns.origin import Origin
from basketry.results.display.preview import Column, Preview, percent, preview_of
from basketry.results.rules import Rules

_LEAST_SHOWN = 30
"""A list is read as a whole."""


class ClassRules(Rules):
    """Rules with `decided`, the training rows that each decides, and its `accuracy` on those."""

    def preview(self, rows: int) -> Preview:
        """Confidence is left out: it also counts the rows that other rules decide."""
        first = self.head(max(rows, _LEAST_SHOWN))
        preview = preview_of(first.to_arrow().select([*self.side_names, *self.extra]), len(self))
        preview.columns.insert(1, Column("", ["→"] * len(first), numeric=True))
        for column in preview.columns:
            if column.header == "accuracy":
                column.cells[:] = ["" if one != one else percent(one) for one in first["accuracy"]]
        return preview


def class_rules(
    fitted: Calibrated,
    examples: Examples,
    condition_names: Mapping[int, str],
    class_names: list[str],
    settings: Mapping[str, object],
) -> ClassRules:
    rules = fitted.model.rules
    names = sorted([*condition_names.values(), *class_names])
    code_of = {name: code for code, name in enumerate(names)}
    antecedents = [sorted(code_of[condition_names[c]] for c in rule.conditions) for rule in rules]
    consequents = [[code_of[class_names[rule.label]]] for rule in rules]

    labels = np.array([rule.label for rule in rules], np.int64)
    covered = [examples.by_class(examples.meeting(rule.conditions)) for rule in rules]
    tallies = np.array(covered, np.int64).reshape(len(rules), examples.classes)
    counts = tallies[np.arange(len(rules)), labels], tallies.sum(axis=1), examples.sizes[labels]

    predicted, deciding = fitted.decide(examples)
    decided = np.bincount(deciding + 1, minlength=len(rules) + 1)  # The default's come first.
    right = np.bincount(deciding[predicted == examples.labels] + 1, minlength=len(rules) + 1)
    accuracy = ratio(right, decided)

    default = class_names[fitted.default_label(examples)]
    notes = [f"Where no rule applies, the answer is {default}."]
    if decided[0]:
        rest = counted(int(decided[0]), "row")
        notes[0] += f" The rules leave {rest}, with an accuracy of {percent(accuracy[0])}."
    if not rules:
        notes.append("No rule stands out from chance. A lower penalty accepts weaker ones.")
    if len(rules) == settings["max_rules"]:
        notes.append("A higher max_rules may be more accurate.")
    items = len(examples.conditions.starts) + examples.classes
    origin = Origin(pa.array(names, pa.string()), examples.height, items, settings, tuple(notes))
    extra = {"decided": decided[1:], "accuracy": accuracy[1:]}
    return ClassRules.assemble(origin, map(_as_rows, (antecedents, consequents)), counts, extra)


def _as_rows(sets: list[list[int]]) -> Rows:
    offsets = offsets_of(np.array([len(items) for items in sets], np.int64))
    return Rows(offsets, np.array([item for items in sets for item in items], np.int32))

"""Plain views of transactions, and plain ways to write them out."""

import csv
from collections import Counter

import xlsxwriter


def baskets(data):
    """The baskets as sets, after checking what every `Transactions` promises."""
    rows = data.to_arrow().to_pylist()
    assert all(len(set(row)) == len(row) for row in rows)
    weights = [1] * len(rows) if data.weights is None else data.weights.tolist()
    counts = Counter()
    for row, weight in zip(rows, weights, strict=True):
        counts.update(dict.fromkeys(row, weight))
    assert data.item_counts() == counts
    assert len(data.names) == len(counts)
    return list(map(set, rows))


def sets(text):
    """`ab c` is the baskets {a, b} and {c}, and `-` an empty one."""
    return [set(word) - {"-"} for word in text.split()]


def write_csv(path, rows, **dialect):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, **dialect).writerows(rows)
    return path


def write_xlsx(path, **sheets):
    with xlsxwriter.Workbook(path, {"strings_to_formulas": False}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return path

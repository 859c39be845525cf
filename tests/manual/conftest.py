import pandas as pd
import pytest

import basketry as bk


@pytest.fixture(scope="session")
def files(tmp_path_factory):
    """A folder with the files that the manual's examples take for the reader's own."""
    folder = tmp_path_factory.mktemp("files")
    baskets = bk.datasets.shop(600).to_arrow().to_pylist()
    lines = [(order, item, 2, 1.5) for order, basket in enumerate(baskets) for item in basket]
    orders = pd.DataFrame(lines, columns=["order", "product", "units", "price"])
    orders.to_csv(folder / "orders.csv", index=False)
    (folder / "exports").mkdir()
    export = orders.rename(columns={"order": "order_id"})
    export.to_csv(folder / "exports" / "2025-01.csv.gz", index=False)
    orders.to_excel(folder / "orders.xlsx", index=False, engine="xlsxwriter")

    sales = bk.datasets.order_lines(3000).to_pandas().astype({"member": "Int64"})
    (folder / "sales").mkdir()
    for quarter, part in sales.groupby(sales["placed"].dt.quarter):
        part.to_csv(folder / "sales" / f"2025-Q{quarter}.csv", index=False)
    (folder / "months").mkdir()
    for month, part in sales.groupby(sales["placed"].dt.month):
        part.to_csv(folder / "months" / f"{month:02}.csv", index=False)
    bk.datasets.categories().to_pandas().to_csv(folder / "catalogue.csv", index=False)

    people = [(n % 2, ["no", "yes"][n % 2], "mf"[n % 4 > 0], n % 70) for n in range(200)]
    passengers = pd.DataFrame(people, columns=["survived", "alive", "sex", "age"])
    passengers.to_csv(folder / "passengers.csv", index=False)

    titles = ["Join in SQL Server", "SQL Server is slow", "Sort a list in Python"]
    texts = {
        "baskets.csv": [",".join(basket) for basket in baskets],
        "baskets.tab": [" ".join(item.replace(" ", "_") for item in basket) for basket in baskets],
        "clicks.csv": ["home,search,home,cart", "home,cart", "search,search,home,cart,pay"],
        "sequences.txt": ["1 2 -1 3 -1 -2", "1 -1 3 -1 1 -1 -2", "3 -1 -2"],
        "items.app": ["both", "milk out"],
        "titles.txt": titles,
        "posts.csv": ["author,title", *(f"{n},{title}" for n, title in enumerate(titles))],
    }
    for name, rows in texts.items():
        (folder / name).write_text("\n".join(rows) + "\n")
    return folder

import re
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize(
    "page", ["results", "measures", "using-rules", "saved-format", "sklearn", "mlxtend"]
)
def test_the_manuals_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples = re.findall(r"(?s)```python\n(.*?)```", (DOCS / f"{page}.md").read_text("utf-8"))
    assert examples
    exec("\n".join(examples), {})

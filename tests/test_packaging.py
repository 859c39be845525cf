import re
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_the_extras_are_those_that_the_code_asks_for_and_the_manual_lists():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    extras = sorted(project["optional-dependencies"].keys() - {"all"})
    assert project["optional-dependencies"]["all"] == [f"basketry[{','.join(extras)}]"]
    source = "".join(path.read_text("utf-8") for path in ROOT.glob("src/**/*.py"))
    assert set(re.findall(r'\brequire\("[\w.]+", "(\w+)"\)', source)) == set(extras)
    manual = (ROOT / "docs" / "index.md").read_text("utf-8")
    assert [extra for extra in extras if f"`{extra}`" not in manual] == []

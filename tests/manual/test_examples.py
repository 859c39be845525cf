import inspect
import os
import re
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest

import basketry as bk

ROOT = Path(__file__).parents[2]
PAGES = {
    path.name: path.read_text("utf-8") for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]
}


def found(language, pattern=r"(?s).+"):
    """For each page, what matches in its blocks of this language, but for those of Spark."""
    for name, page in sorted(PAGES.items()):
        blocks = re.findall(rf"(?ms)^```{language}\n(.*?)^```", page)
        local = [block for block in blocks if "import basketry.spark" not in block]
        if matches := re.findall(pattern, "\n".join(local)):
            yield pytest.param(matches, id=name)


def shell(line):
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    done = subprocess.run(
        line, shell=True, capture_output=True, encoding="utf-8", env=os.environ | {"PATH": path}
    )
    assert done.returncode == 0, f"{line}\n{done.stderr}"
    return done.stderr + done.stdout


@pytest.fixture(autouse=True)
def folder(files, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(files, tmp_path / "files"))


@pytest.mark.parametrize("code", list(found("python")))
def test_python_runs(code):
    exec(*code, {})


@pytest.mark.parametrize("lines", list(found("sh", r"(?m)^(?:basketry|apriori) (?:.*\\\n)*.*")))
def test_commands_run(lines):
    for line in lines:
        shell(line)


@pytest.mark.parametrize("steps", list(found("console", r"(?m)^\$ (.*)\n((?:[^$].*\n)*)")))
def test_sessions_print_what_is_shown(steps):
    for line, shown in steps:
        assert shown in shell(line)


def test_the_readme_prints_its_table(capsys):
    code, table = re.findall(r"(?s)```(?:python|text)\n(.*?)```", PAGES["README.md"])[:2]
    exec(code, {})
    assert " ".join(table.split()) in " ".join(capsys.readouterr().out.split())


def test_the_readme_lists_every_page():
    assert set(re.findall(r"\| \[.*\]\(docs/(.*\.md)\)", PAGES["README.md"])) == set(PAGES) - {
        "README.md"
    }


@pytest.mark.parametrize("name", bk.__all__)
def test_the_api_page_gives_each_name_and_option(name):
    (row,) = re.findall(rf"(?m)^\| \[?`{name}[`(].*", PAGES["api.md"])
    if inspect.isfunction(function := getattr(bk, name)):
        options = set(inspect.signature(function).parameters)
        for other in re.findall(r"the options of `(\w+)`", row):
            options -= set(inspect.signature(getattr(bk, other)).parameters)
        assert options <= {*re.findall(r"\w+", row), "threads", "max_memory", "progress"}

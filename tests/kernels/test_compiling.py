"""The cache, tried on a copy of the package in new processes."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numba
import numpy as np
import pytest

import basketry
from basketry.kernels.jit.compiling import IS_PLAIN

STEP = """
from basketry.kernels.jit.compiling import step

@step
def amount():
    return {}
"""
KERNEL = """
from basketry.kernels.jit.compiling import kernel
from basketry.kernels.some_step import amount

@kernel
def add(number):
    return number + amount()
"""
CALL = """
from basketry.kernels.some_kernel import add
print(add({}), len((add if hasattr(add, "stats") else add.__wrapped__).stats.cache_hits))
"""
NEWER = """
import sys, numba
numba.__version__ = "0.99.0rc1"
import basketry as bk
print(bk.read([[1, 2], [1]]).item_counts(), "basketry.kernels.jit.internals" in sys.modules)
"""
needs_internals = pytest.mark.skipif(IS_PLAIN, reason="Plain Numba does not promise this.")


@pytest.fixture
def kernels(tmp_path):
    ignored = shutil.ignore_patterns("__pycache__")
    shutil.copytree(Path(basketry.__file__).parent, tmp_path / "basketry", ignore=ignored)
    folder = tmp_path / "basketry" / "kernels"
    (folder / "some_step.py").write_text(STEP.format(1))
    (folder / "some_kernel.py").write_text(KERNEL)
    return folder


def start(kernels, number, **variables):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA")}
    command = [sys.executable, "-B", "-c", CALL.format(number)]
    return subprocess.Popen(
        command,
        cwd=kernels.parents[1],
        env=inherited | variables,
        stdout=subprocess.PIPE,
        text=True,
    )


def call(kernels, number, **variables):
    return start(kernels, number, **variables).communicate()[0].strip()


def test_the_cache_is_used_until_a_step_or_the_checks_change(kernels):
    assert call(kernels, 1) == "2 0"
    assert call(kernels, 1) == "2 1"
    assert call(kernels, 1, NUMBA_BOUNDSCHECK="1") == "2 0"
    (kernels / "some_step.py").write_text(STEP.format(5))
    assert call(kernels, 1) == "6 0"


@pytest.mark.parametrize("package", ["kernels", "kernels.eclat"])
def test_an_edited_step_is_noticed_however_it_is_imported(kernels, package):
    step = kernels.parent.joinpath(*package.split("."), "some_step.py")
    source = KERNEL.replace("kernels.some_step import amount", f"{package} import some_step")
    (kernels / "some_kernel.py").write_text(source.replace("amount", "some_step.amount"))
    for amount in (1, 5):
        step.write_text(STEP.format(amount))
        assert call(kernels, 1) == f"{1 + amount} 0"


def test_kernels_in_a_zip_file_are_never_stale(kernels, tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    # Safe paths keep the folder itself from being imported.
    zipped = {"PYTHONPATH": f"{home}/all.zip", "PYTHONSAFEPATH": "1", "XDG_CACHE_HOME": str(home)}
    for amount in (1, 5):
        (kernels / "some_step.py").write_text(STEP.format(amount))
        shutil.make_archive(home / "all", "zip", kernels.parents[1])
        assert call(kernels, 1, **zipped) == f"{1 + amount} 0"


@needs_internals
def test_first_runs_at_once_leave_a_sound_cache(kernels):
    racers = [start(kernels, number) for number in (1, 1.5, 1, 1.5)]
    assert [racer.communicate()[0].split()[0] for racer in racers] == ["2", "2.5", "2", "2.5"]
    assert (call(kernels, 1), call(kernels, 1.5)) == ("2 1", "2.5 1")


def test_kernels_run_where_no_cache_can_be_written(kernels):
    for blocked in (kernels / "__pycache__", kernels / "jit" / "__pycache__"):
        blocked.write_text("A file, so that no folder of this name can be made.")
    nowhere = {"HOME": str(blocked), "XDG_CACHE_HOME": str(blocked)}
    assert call(kernels, 1, **nowhere) == call(kernels, 1, **nowhere) == "2 0"


def test_a_damaged_cache_is_compiled_again(kernels):
    call(kernels, 1)
    for file in kernels.rglob("*some_kernel*.nbc"):
        file.write_bytes(file.read_bytes()[:100])
    assert call(kernels, 1) == "2 0"
    assert call(kernels, 1) == ("2 0" if IS_PLAIN else "2 1")


def test_an_unneeds_internals_is_used_plainly(kernels):
    command = [sys.executable, "-B", "-c", NEWER]
    assert subprocess.check_output(command, cwd=kernels.parents[1]) == b"{1: 2, 2: 1} False\n"


def test_one_module_holds_all_private_imports():
    private = re.compile(r"^\s*(from|import) numba\.(?!extending\b)", re.M)
    sources = Path(basketry.__file__).parent.rglob("*.py")
    assert [one.name for one in sources if private.search(one.read_text("utf-8"))] == [
        "internals.py"
    ]


@needs_internals
def test_only_a_literal_index_counts_from_the_end():
    from basketry.kernels.jit.internals import Pipeline

    checked = numba.njit(pipeline_class=Pipeline, boundscheck=True)
    ends = checked(lambda values, index: (values[index], values[-1]))
    assert ends(np.arange(5), 1) == (1, 4)
    with pytest.raises(IndexError):
        ends(np.arange(5), -1)

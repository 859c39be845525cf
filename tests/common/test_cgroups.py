"""Limits, read from made-up trees of control groups."""

import os
from types import SimpleNamespace

import psutil
import pytest

from basketry.common import cgroups, threads
from basketry.common.memory import available_memory
from basketry.common.threads import usable_cores

MACHINE = (10**9, 64)


@pytest.fixture
def limits(tmp_path, monkeypatch):
    """Gives the memory and cores of a process at `own`, with groups from `root` down mounted."""
    monkeypatch.setattr(cgroups, "_PROCESS", tmp_path)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=MACHINE[0]))
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(MACHINE[1]), raising=False)

    def limits(version, own, groups, root="/"):
        mounts = ["20 1 8:1 / / rw - ext4 /dev/sda1 rw"]
        trees = ["cpuset", "cpu,cpuacct", "memory"] if version == 1 else []
        for tree in [*trees, ""]:
            point = str(tmp_path / "all groups" / tree).replace(" ", r"\040")
            kind = f"cgroup cgroup rw,{tree}" if tree else "cgroup2 cgroup2 rw,nsdelegate"
            mounts.append(f"30 20 0:9 {root} {point} rw shared:4 - {kind}")
        (tmp_path / "mountinfo").write_text("\n".join(mounts) + "\n")
        lines = f"3:memory:{own}\n2:cpu,cpuacct:{own}\n1:cpuset:/\n0::/" if trees else f"0::{own}"
        (tmp_path / "cgroup").write_text(lines + "\n")
        for group, settings in groups.items():
            for (tree, name), text in files_of(version, *settings).items():
                (folder := tmp_path / "all groups" / tree / group).mkdir(
                    parents=True, exist_ok=True
                )
                (folder / name).write_text(f"{text}\n")
        threads._quota.cache_clear()
        return available_memory(), usable_cores()

    yield limits
    threads._quota.cache_clear()


def files_of(version, memory, quota, used=700):
    """Of the bytes in use, 200 can be given up."""
    if version == 1:
        return {
            ("memory", "memory.limit_in_bytes"): memory or 2**63 - 4096,
            ("memory", "memory.usage_in_bytes"): used,
            ("memory", "memory.stat"): "inactive_file 1\ntotal_inactive_file 200",
            ("cpu,cpuacct", "cpu.cfs_quota_us"): quota or -1,
            ("cpu,cpuacct", "cpu.cfs_period_us"): 1000,
        }
    return {
        ("", "memory.max"): memory or "max",
        ("", "memory.current"): used,
        ("", "memory.stat"): "anon 500\ninactive_file 200",
        ("", "cpu.max"): f"{quota or 'max'} 1000",
    }


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize(
    ("own", "groups", "root", "expected"),
    [
        ("/", {"": (1000, 2000)}, "/", (500, 2)),
        ("/a/b:c", {"": (None, None), "a/b:c": (1000, 2001)}, "/", (500, 3)),
        ("/a/b", {"": (9000, 4000), "a": (2000, None), "a/b": (3000, 8000)}, "/", (1500, 4)),
        ("/a/b", {"a": (9000, None, 8900), "a/b": (1000, 10)}, "/", (300, 1)),
        ("/a", {"a": (100, 99_000)}, "/", (0, 64)),
        ("/a", {"a": (None, None), "a/b": (1000, 10), "c": (1000, 10)}, "/", MACHINE),
        ("/pod/a", {"": (1000, None), "a": (None, 5000), "..": (600, 10)}, "/pod", (500, 5)),
        ("/other", {"": (1000, 10)}, "/pod", MACHINE),
        ("/../other", {"": (1000, 10)}, "/", MACHINE),
    ],
)
def test_the_tightest_group_above_the_process_wins(limits, version, own, groups, root, expected):
    assert limits(version, own, groups, root) == expected


def test_a_system_without_groups_has_the_limits_of_the_machine(limits):
    threads._quota.cache_clear()
    assert (available_memory(), usable_cores()) == MACHINE


def test_memory_is_read_each_time_and_the_quota_once(limits, tmp_path):
    assert limits(2, "/", {"": (1000, 2000)}) == (500, 2)
    for name in ("cpu.max", "memory.stat"):
        (tmp_path / "all groups" / name).unlink()
    assert (available_memory(), usable_cores()) == (300, 2)

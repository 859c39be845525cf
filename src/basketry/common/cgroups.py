"""The limits that Linux's control groups, of either version, set on this process.

A limit on a group binds all groups below it, so each ancestor is asked too.
"""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

_PROCESS = Path("/proc/self")
_MEMORY_FILES = (  # Limit, usage, and the part of the usage that is given up on demand.
    ("memory.max", "memory.current", "inactive_file"),
    ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file"),
)
_CPU_FILES = (["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"])
_MOUNT = re.compile(r"^(?:\S+ ){3}(\S+) (\S+) .* - (cgroup2?) \S* (\S+)$", re.MULTILINE)


def memory_left() -> Iterator[int]:
    """The bytes that each group with a limit has left."""
    for group in _groups("memory"):
        for limit_file, usage_file, cache_name in _MEMORY_FILES:
            with suppress(ValueError):  # No such file, or the limit reads "max".
                left = int(_text(group / limit_file)) - int(_text(group / usage_file))
                cache = re.search(rf"\b{cache_name} (\d+)", _text(group / "memory.stat"))
                yield max(0, left + (int(cache[1]) if cache else 0))


def cpu_quotas() -> Iterator[int]:
    """The cores, rounded up, that each group with a quota may keep busy."""
    for group in _groups("cpu"):
        for names in _CPU_FILES:
            with suppress(ValueError):  # No such file, or the quota reads "max".
                quota, period = map(int, " ".join(_text(group / name) for name in names).split())
                if quota > 0 and period > 0:  # Version 1 writes -1 for none.
                    yield -(-quota // period)


def _groups(controller: str) -> Iterator[Path]:
    """The folders of this process's group and of its ancestors, as far up as is mounted."""
    own = {
        name: PurePosixPath(path)
        for names, path in re.findall(r"^\d+:(.*?):(.*)$", _text(_PROCESS / "cgroup"), re.MULTILINE)
        for name in names.split(",")
    }
    for root, mount, kind, options in _MOUNT.findall(_text(_PROCESS / "mountinfo")):
        name = "" if kind == "cgroup2" else controller  # Version 2 has one tree for all.
        if name in own and name in ["", *options.split(",")]:
            # A container may mount just its own branch, which need not hold this process.
            with suppress(ValueError):
                below = own[name].relative_to(_unescaped(root))
                if ".." not in below.parts:
                    yield from (Path(_unescaped(mount), one) for one in [below, *below.parents])


def _unescaped(path: str) -> str:
    """The table of mounts writes spaces and backslashes in octal."""
    return re.sub(r"\\([0-7]{3})", lambda code: chr(int(code[1], 8)), path)


def _text(path: Path) -> str:
    try:
        return os.fsdecode(path.read_bytes())
    except OSError:
        return ""

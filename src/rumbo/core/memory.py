"""How much memory the process has taken, and how much more it can have."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

_CONTROL_GROUPS = Path("/sys/fs/cgroup")
_OWN_GROUPS = Path("/proc/self/cgroup")
# For each version of control groups: the folder, the limit, the use, and the cache that can be given back.
_VERSIONS = {
    "": ("", "memory.max", "memory.current", "inactive_file"),
    "memory": ("memory", "memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file"),
}


def resident() -> int:
    return int(psutil.Process().memory_info().rss)


def headroom() -> int:
    """The least that the machine, the container and `ulimit` each leave."""
    return max(
        0, min(psutil.virtual_memory().available, *_under_ulimit(), *_in_control_groups(), sys.maxsize)
    )


def _under_ulimit() -> Iterator[int]:
    if sys.platform == "linux":
        process = psutil.Process()
        used = process.memory_info()
        for resource, taken in ((psutil.RLIMIT_AS, used.vms), (psutil.RLIMIT_DATA, used.data)):
            if (limit := process.rlimit(resource)[0]) != psutil.RLIM_INFINITY:
                yield limit - taken


def _in_control_groups() -> Iterator[int]:
    for line in _OWN_GROUPS.read_text().splitlines() if _OWN_GROUPS.exists() else ():
        _, controller, group = line.split(":", 2)
        if controller not in _VERSIONS:
            continue
        mount, limit, use, spare = _VERSIONS[controller]
        own = Path(group.lstrip("/"))
        for level in (own, *own.parents):
            folder = _CONTROL_GROUPS / mount / level
            with suppress(OSError, ValueError):  # not mounted here, or "max"
                left = int((folder / limit).read_text()) - int((folder / use).read_text())
                counters = dict(row.split() for row in (folder / "memory.stat").read_text().splitlines())
                yield left + int(counters.get(spare, 0))

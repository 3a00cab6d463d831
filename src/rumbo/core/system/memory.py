"""How much memory the process has taken, and how much more it can have."""

import sys
from collections.abc import Iterator
from contextlib import suppress

import psutil

from rumbo.core.system.control_groups import control_groups, read_setting

# For each version of control groups: the limit, the use, and the cache that can be given back.
_SETTINGS = {
    1: ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file"),
    2: ("memory.max", "memory.current", "inactive_file"),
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
    for version, folder in control_groups("memory"):
        limit, use, spare = _SETTINGS[version]
        with suppress(OSError, ValueError):  # not mounted here, or "max"
            left = int(read_setting(folder, limit)) - int(read_setting(folder, use))
            counters = dict(row.split() for row in read_setting(folder, "memory.stat").splitlines())
            yield left + int(counters.get(spare, 0))

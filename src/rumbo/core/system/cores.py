"""How many threads the process can run at once."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cache

from rumbo.core.system.control_groups import control_groups, read_setting


def cores() -> int:
    """The cores that the process may run on, or fewer if its container grants less time than they have."""
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(allowed, _granted() or allowed)


@cache
def _granted() -> int | None:
    """The tightest quota, rounded up so that none of it goes unused."""
    return min(map(math.ceil, _quotas()), default=None)


def _quotas() -> Iterator[float]:
    for version, folder in control_groups("cpu"):
        with suppress(OSError, ValueError):  # The folder is not mounted here, or the quota is "max".
            if version == 2:
                quota, period = read_setting(folder, "cpu.max").split()
            else:
                quota = read_setting(folder, "cpu.cfs_quota_us")
                period = read_setting(folder, "cpu.cfs_period_us")
            if int(quota) > 0:
                yield int(quota) / int(period)

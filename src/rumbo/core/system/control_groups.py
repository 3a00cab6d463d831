"""Linux's control groups, through which a container limits a process's memory and processor time."""

import os
from collections.abc import Iterator

_MOUNT = "/sys/fs/cgroup"
_OWN_GROUPS = "/proc/self/cgroup"


def control_groups(controller: str) -> Iterator[tuple[int, str]]:
    """The version and the folder of each group that can limit this process: its own, and all above it.

    A container sees only a part of the tree, so some of the folders may not exist.
    """
    try:
        lines = read_setting(_OWN_GROUPS).splitlines()
    except OSError:
        return
    for line in lines:
        _, controllers, group = line.split(":", 2)
        if not controllers:
            version, mount = 2, _MOUNT
        elif controller in controllers.split(","):
            version, mount = 1, os.path.join(_MOUNT, controller)
        else:
            continue
        names = [name for name in group.split("/") if name]
        for depth in range(len(names) + 1):
            yield version, os.path.join(mount, *names[:depth])


def read_setting(*path: str) -> str:
    with open(os.path.join(*path), "rb") as file:
        return os.fsdecode(file.read())

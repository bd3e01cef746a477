"""How much memory the processes of this machine may take."""

import contextlib
import os
import resource
from pathlib import Path


def available_bytes() -> int:
    """The least of what is installed and what ulimit -v, a batch system or a container allows."""
    limits = [os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES"), resource.getrlimit(resource.RLIMIT_AS)[0]]
    files = []
    with contextlib.suppress(OSError):
        for line in Path("/proc/self/cgroup").read_text(encoding="utf-8").splitlines():
            _, controllers, group = line.split(":", 2)
            if controllers in ("", "memory"):
                own, name = Path(group.lstrip("/")), "memory.limit_in_bytes" if controllers else "memory.max"
                files += [Path("/sys/fs/cgroup", controllers, folder, name) for folder in (own, *own.parents)]
    for file in files:
        with contextlib.suppress(OSError, ValueError):  # absent, or "max"
            limits.append(int(file.read_text(encoding="utf-8")))
    return min(limit for limit in limits if limit > 0)

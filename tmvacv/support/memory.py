"""How much memory a fit may take on this machine."""

import contextlib
import re
import resource
from pathlib import Path

# For the two versions of control groups: the files with the limit and the usage, and the lines in memory.stat
# for the page cache and for the shared memory in it.
_GROUPS = {
    "": ("memory.max", "memory.current", "file", "shmem"),
    "memory": ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_cache", "total_shmem"),
}


def free_bytes(system: Path = Path("/")) -> int:
    """The least of what other processes leave, and what ulimit -v, a batch system or a container still allows."""
    limit = resource.getrlimit(resource.RLIMIT_AS)[0]
    free = [1024 * _number(system / "proc/meminfo", "MemAvailable:"), *([limit] if limit > 0 else [])]
    groups = system / "proc/self/cgroup"
    for line in groups.read_text(encoding="utf-8").splitlines() if groups.exists() else ():
        _, controllers, name = line.split(":", 2)
        group = Path(name.lstrip("/"))
        for folder in (group, *group.parents) if controllers in _GROUPS else ():
            with contextlib.suppress(OSError, ValueError):  # absent, or "max"
                free.append(_left_in(system / "sys/fs/cgroup" / controllers / folder, *_GROUPS[controllers]))
    return max(min(free), 1)


def _left_in(group: Path, limit: str, usage: str, page_cache: str, shared: str) -> int:
    """The kernel gives up the page cache when a process needs the room, but not shared memory."""
    spare = _number(group / "memory.stat", page_cache) - _number(group / "memory.stat", shared)
    return _number(group / limit) - _number(group / usage) + spare


def _number(path: Path, key: str = "") -> int:
    found = re.search(rf"^{key}\s*(\d+)", path.read_text(encoding="utf-8"), re.MULTILINE)
    if not found:
        raise ValueError(f"{path} has no {key or 'number'}")
    return int(found[1])

"""How much processor this process may use, and what kind it is."""

import math
import os
import platform
import re
from collections.abc import Iterator
from pathlib import Path

_CGROUPS, _OWN_CGROUPS = Path("/sys/fs/cgroup"), Path("/proc/self/cgroup")
_CPU_INFO = Path("/proc/cpuinfo")


def usable_cores() -> int:
    """Cores within both the affinity mask and the container's quota, where pools default to the host's."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min([cores, *(math.ceil(int(quota) / int(period)) for quota, period in _quotas() if quota.isdigit())])


def _quotas() -> Iterator[list[str]]:
    """Of this process's group and those above it; and of a container under the first version of cgroups."""
    own = re.search(r"^0::/(.*)", _OWN_CGROUPS.read_text(), re.MULTILINE) if _OWN_CGROUPS.exists() else None
    group = Path(own[1] if own else "")
    files = [[_CGROUPS / folder / "cpu.max"] for folder in (group, *group.parents)]
    for paths in [*files, [_CGROUPS / "cpu" / f"cpu.cfs_{name}_us" for name in ("quota", "period")]]:
        if paths[0].exists():
            yield " ".join(path.read_text() for path in paths).split()


def processor_name() -> str:
    named = re.search(r"model name\s*: (.+)", _CPU_INFO.read_text()) if _CPU_INFO.exists() else None
    return named[1] if named else platform.machine()

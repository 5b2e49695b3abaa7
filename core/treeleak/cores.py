"""How much work to run at once."""

import os


def usable_cores() -> int:
    """In a batch job or a container, only some of the machine's cores are ours."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

"""What a process and all its descendants take of the machine."""

from typing import NamedTuple

import psutil


class Usage(NamedTuple):
    processor_s: float
    resident_mb: float
    proportional_mb: float
    allocated_mb: float
    """Without the pages of files, which the kernel takes back as it likes."""


def usage_of(pid):
    family = _family(pid)
    memories = [each.memory_full_info() for each in family]
    return Usage(
        sum(each.cpu_times().user + each.cpu_times().system for each in family),
        sum(each.rss for each in memories) / 1e6,
        sum(each.pss for each in memories) / 1e6,
        sum(each.rss - each.shared + each.swap for each in memories) / 1e6,
    )


def descriptors_of(pid):
    return sum(each.num_fds() for each in _family(pid))


def _family(pid):
    parent = psutil.Process(pid)
    return [parent, *parent.children(recursive=True)]

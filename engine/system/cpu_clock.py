"""When a thread's CPU clock can be believed."""

import sys

# Windows charges a thread a whole tick or nothing, though `time.get_clock_info` claims a resolution of 100 ns.
_TICK_NS = 15_625_000 if sys.platform == "win32" else 0

SHORTEST_CPU_NS = 20 * _TICK_NS
"""A search that takes less has no `cpu_ns`, as a tick would be over 5% of it.

Compare it with the wall time. Going by the CPU time would keep only the readings that erred upward.
"""

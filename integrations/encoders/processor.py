"""What this machine's processor offers the models."""

import math
import os
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np

# A container's share of the processor: the microseconds that it may use in each period, and the period.
QUOTA = Path("/sys/fs/cgroup/cpu.max")


@cache
def cores() -> int:
    """How many this process can keep busy."""
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with suppress(OSError, ValueError):  # There is no such file, or it says "max".
        quota, period = map(int, QUOTA.read_text().split())
        return min(allowed, math.ceil(quota / period))
    return allowed


def choose_instructions() -> None:
    """CTranslate2 uses AVX-512 for its own kernels only when told to, before its first model is loaded.

    Processors before Ice Lake lower their clock for it, so they are left alone.
    """
    if "AVX512_ICL" in np.show_config(mode="dicts")["SIMD Extensions"].get("found", ()):
        os.environ.setdefault("CT2_FORCE_CPU_ISA", "AVX512")

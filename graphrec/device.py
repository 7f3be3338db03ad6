"""Where tensors live."""

import ctypes
import platform
from collections.abc import Iterator
from contextlib import contextmanager

import torch

from graphrec.errors import InputError

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_MMAP_MAX = -1, -3, -4  # From malloc.h.
# Of the CPU, CUDA and its libraries, whose errors have no class of their own.
_NO_MEMORY = ("can't allocate memory", "out of memory", "_STATUS_ALLOC_FAILED")


def has_fast_bfloat16(device: torch.device) -> bool:
    """Where it is native, matrix products in bfloat16 are about three times as fast."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.cpu._is_avx512_bf16_supported()


def choose_device(name: str = "auto") -> torch.device:
    """`auto` is CUDA when present, else the CPU."""
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    kind, _, number = name.partition(":")
    if name != "cpu" and (kind != "cuda" or not (number or "0").isdecimal()):
        raise InputError(f"Unknown device {name!r}. Use auto, cpu, cuda or cuda:N.")
    if kind == "cuda" and int(number or 0) >= torch.cuda.device_count():
        raise InputError(f"There is no CUDA device {name!r} here. Use --device cpu.")
    return torch.device(name)


@contextmanager
def reusing_memory() -> Iterator[None]:
    """glibc hands large blocks back at once, and a third of a step then goes to page faults."""
    if platform.libc_ver()[0] != "glibc":
        yield
        return
    libc = ctypes.CDLL(None)
    libc.mallopt(_M_MMAP_MAX, 0)
    libc.mallopt(_M_TRIM_THRESHOLD, 2**31 - 1)
    try:
        yield
    finally:  # The values that glibc settles on by itself.
        libc.mallopt(_M_MMAP_MAX, 2**16)
        libc.mallopt(_M_MMAP_THRESHOLD, 2**25)
        libc.mallopt(_M_TRIM_THRESHOLD, 2**26)
        libc.malloc_trim(0)


@contextmanager
def out_of_memory_suppressed() -> Iterator[None]:
    """Leave the block if any device runs out of memory, so that the caller can try with less."""
    try:
        yield
    except (MemoryError, torch.OutOfMemoryError):
        pass
    except RuntimeError as error:
        if not any(words in str(error) for words in _NO_MEMORY):
            raise

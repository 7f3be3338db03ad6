"""Where tensors live."""

import torch

from graphrec.errors import InputError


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

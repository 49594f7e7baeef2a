"""Which processor trains and evaluates."""

import torch

from .errors import InputError


def pick_device(name: str | None = None) -> torch.device:
    """The named device, else CUDA or Apple's MPS if there is one, else the CPU."""
    accelerator = torch.accelerator.current_accelerator(check_available=True)
    numbered = [f"{accelerator.type}:{n}" for n in range(torch.accelerator.device_count())] if accelerator else []
    offered = [accelerator.type, *numbered, "cpu"] if accelerator else ["cpu"]
    if name is not None and name not in offered:
        raise InputError(f"PyTorch finds no device {name!r} here; it offers {', '.join(offered)}.")
    device = torch.device(name or offered[0])
    if device.type == "cuda" and device.index is not None:
        torch.cuda.set_device(device)  # streams and graphs use the current one
    return device


def describe_device(device: torch.device) -> str:
    if device.type == "cuda":
        return f"{torch.cuda.get_device_name(device)} (CUDA)"
    if device.type == "cpu":
        return f"the CPU (threads: {torch.get_num_threads()})"
    return f"the GPU ({device.type.upper()})"

"""Which processor trains and evaluates."""

import re

import torch

from .errors import InputError, Say

MPS_IS_RIGHT_FROM = "2.14"  # pytorch#175189 and #192212: BatchNorm's gradient, and convolutions with sliced weights
OUT_OF_MEMORY = re.compile("out of memory|ALLOC_FAILED|can't allocate memory|not enough memory")


def pick_device(name: str | None = None, say: Say = lambda sentence: None) -> torch.device:
    """The named device, else CUDA or Apple's MPS if there is one that works, else the CPU."""
    accelerator = torch.accelerator.current_accelerator(check_available=True)
    numbered = [f"{accelerator.type}:{n}" for n in range(torch.accelerator.device_count())] if accelerator else []
    offered = [accelerator.type, *numbered, "cpu"] if accelerator else ["cpu"]
    if name is not None and name not in offered:
        raise InputError(f"PyTorch finds no device {name!r} here; it offers {', '.join(offered)}.")
    device = torch.device(name or offered[0])
    if fault := _fault_of(device):
        if name is not None:
            raise InputError(fault)
        say(f"{fault} The CPU is used instead.")
        return torch.device("cpu")
    if device.type == "cuda" and device.index is not None:
        torch.cuda.set_device(device)  # streams and graphs use the current one
    return device


def _fault_of(device: torch.device) -> str:
    if device.type == "mps" and torch.__version__ < MPS_IS_RIGHT_FROM:
        return (
            f"PyTorch {torch.__version__} computes these networks wrongly on MPS: install {MPS_IS_RIGHT_FROM} or newer."
        )
    if device.type == "cuda":
        try:  # PyTorch offers a card that it has no kernels for, and only warns
            torch.ones(1, device=device).add_(1).item()
        except RuntimeError as error:
            cure = "close other programs that use it" if is_out_of_memory(error) else "install a build for this card"
            return f"PyTorch {torch.__version__} cannot run on the GPU ({str(error).splitlines()[0]}): {cure}."
    return ""


def is_out_of_memory(error: RuntimeError) -> bool:
    """Only CUDA's allocator has an exception of its own. MPS, cuBLAS and the CPU say it in words."""
    return isinstance(error, torch.OutOfMemoryError) or bool(OUT_OF_MEMORY.search(str(error)))


def describe_device(device: torch.device) -> str:
    if device.type == "cuda":
        return f"{torch.cuda.get_device_name(device)} (CUDA)"
    if device.type == "cpu":
        return f"the CPU (threads: {torch.get_num_threads()})"
    return f"the GPU ({device.type.upper()})"

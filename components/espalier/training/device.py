"""Where training runs, and at what precision."""

import ctypes
import platform
from dataclasses import dataclass

import torch

from espalier.training.settings import TrainSettings
from espalier_edge.errors import InputError
from espalier_edge.hardware import processor_name, usable_cores

_FIRST_CUDA_GENERATION_WITH_BFLOAT16 = 8
_M_TRIM_THRESHOLD, _M_MMAP_MAX = -1, -4


@dataclass(frozen=True)
class Compute:
    device: torch.device
    dtype: torch.dtype
    threads: int

    @classmethod
    def chosen_by(cls, settings: TrainSettings) -> "Compute":
        name = settings.device
        if name == "auto":
            name = "cuda" if torch.cuda.is_available() else "cpu"
        device = torch.device(name)
        if device.type == "cuda" and (device.index or 0) >= torch.cuda.device_count():
            raise InputError(
                f"train.device is {name}, but this machine has {torch.cuda.device_count()} CUDA cards. "
                "Set it to auto or cpu."
            )
        dtype = torch.float32 if settings.precision == "float32" else _quickest_dtype(device)
        return cls(device, dtype, settings.threads or usable_cores())

    def claim(self) -> None:
        """Set this process up for training."""
        torch.set_num_threads(self.threads)
        if self.device.type == "cuda":
            torch.backends.cudnn.benchmark = True
        elif platform.libc_ver()[0] == "glibc":
            # By default each large tensor is mapped afresh, and every step faults all its pages in again.
            libc = ctypes.CDLL(None)
            libc.mallopt(_M_MMAP_MAX, 0)
            libc.mallopt(_M_TRIM_THRESHOLD, 2**31 - 1)

    def autocast(self) -> torch.autocast:
        mixed = self.dtype != torch.float32
        return torch.autocast(self.device.type, self.dtype if mixed else None, enabled=mixed)

    def __str__(self) -> str:
        precision = str(self.dtype).removeprefix("torch.")
        if self.device.type == "cuda":
            return f"{torch.cuda.get_device_name(self.device)}, {precision}"
        return f"{processor_name()}, {self.threads} threads, {precision}"


def _quickest_dtype(device: torch.device) -> torch.dtype:
    if device.type == "cuda":
        generation, _ = torch.cuda.get_device_capability(device)
        return torch.bfloat16 if generation >= _FIRST_CUDA_GENERATION_WITH_BFLOAT16 else torch.float16
    return torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32

"""Where training runs, and at what precision."""

import ctypes
import os
import platform
from collections.abc import Callable
from dataclasses import dataclass
from typing import cast

import torch
from torch import distributed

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
    processes: int = 1
    rank: int = 0

    @classmethod
    def chosen_by(cls, settings: TrainSettings) -> "Compute":
        name = settings.device
        if name == "auto":
            name = "cuda" if torch.cuda.is_available() else "cpu"
        device = torch.device(name)
        first, cards = device.index or 0, torch.cuda.device_count()
        if device.type == "cuda" and first + settings.processes > cards:
            raise InputError(
                f"train.device is {settings.device} and train.processes is {settings.processes}, but this machine "
                f"has {cards} CUDA cards. Use fewer, or set train.device to cpu."
            )
        rank = int(os.environ.get("LOCAL_RANK", 0)) if settings.processes > 1 else 0
        if device.type == "cuda":
            device = torch.device("cuda", first + rank)
        dtype = torch.float32 if settings.precision == "float32" else _quickest_dtype(device)
        threads = settings.threads or max(1, usable_cores() // settings.processes)
        return cls(device, dtype, threads, settings.processes, rank)

    @property
    def leads(self) -> bool:
        return self.rank == 0

    def from_leader[Result](self, work: Callable[[], Result]) -> Result:
        """The first process does the work, and all get its result."""
        results = [work() if self.leads else None]
        if self.processes > 1:
            distributed.broadcast_object_list(results)
        return cast(Result, results[0])

    def in_any_process(self, flag: bool) -> bool:
        if self.processes == 1:
            return flag
        flags = torch.tensor(int(flag))  # on the host, so that no card is waited for
        distributed.all_reduce(flags)
        return bool(flags)

    def claim(self) -> None:
        """Set this process up for training."""
        torch.set_num_threads(self.threads)
        if self.device.type == "cuda":
            torch.cuda.set_device(self.device)
            torch.backends.cudnn.benchmark = True
        elif platform.libc_ver()[0] == "glibc":
            # By default each large tensor is mapped afresh, and every step faults all its pages in again.
            libc = ctypes.CDLL(None)
            libc.mallopt(_M_MMAP_MAX, 0)
            libc.mallopt(_M_TRIM_THRESHOLD, 2**31 - 1)

    def autocast(self) -> torch.autocast:
        mixed = self.dtype != torch.float32
        # Weights cast in an earlier step must not be kept: a CUDA graph would replay them for ever.
        return torch.autocast(self.device.type, self.dtype if mixed else None, enabled=mixed, cache_enabled=False)

    def __str__(self) -> str:
        precision = str(self.dtype).removeprefix("torch.")
        on_card = self.device.type == "cuda"
        name = torch.cuda.get_device_name(self.device) if on_card else f"{processor_name()}, {self.threads} threads"
        return f"{name}, {precision}" + f", in {self.processes} processes" * (self.processes > 1)


def _quickest_dtype(device: torch.device) -> torch.dtype:
    if device.type == "cuda":
        generation, _ = torch.cuda.get_device_capability(device)
        return torch.bfloat16 if generation >= _FIRST_CUDA_GENERATION_WITH_BFLOAT16 else torch.float16
    return torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32

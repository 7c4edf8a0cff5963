"""The load in h100-heating.zescope: three PyTorch kernels, each repeated for a while, with rests between."""

import time

import torch


def repeat(seconds: float, launch) -> None:
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        for _ in range(4):
            launch()
        torch.cuda.synchronize()
    time.sleep(4)


single = torch.randn(8192, 8192, device="cuda")
half = single.bfloat16()
source = torch.randn(2**29, device="cuda")
target = torch.empty_like(source)

repeat(8, lambda: target.copy_(source))
repeat(10, lambda: single @ single)
repeat(20, lambda: half @ half)

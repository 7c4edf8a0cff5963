"""PyTorch loops that each lose GPU time in one way, and the same loops after the fix that zescope advises.

Usage: python3 h100-training.py FOLDER. It writes a trace of each, and their step times without the profiler.
h100-training.zescope is the trace of slow_loader.
"""

import json
import pathlib
import statistics
import sys
import time

import torch
from torch.profiler import ProfilerActivity, profile, record_function, schedule
from torch.utils.data import DataLoader, Dataset

PROFILED_STEPS = 6


def trainer(network):
    network = network.cuda()
    optimizer = torch.optim.SGD(network.parameters(), lr=1e-4)

    def train(batch):
        optimizer.zero_grad()
        with record_function("forward"):
            loss = network(batch).square().mean()
        with record_function("backward"):
            loss.backward()
        optimizer.step()

    return train


def perceptron(*widths):
    layers = [(torch.nn.Linear(a, b), torch.nn.ReLU()) for a, b in zip(widths, widths[1:])]
    return torch.nn.Sequential(*[layer for pair in layers for layer in pair])


class NoisyBatches(Dataset):
    """Each batch is augmented on the CPU."""

    def __len__(self):
        return 10**6

    def __getitem__(self, index):
        return torch.randn(4096, 1024).tanh_()


def slow_loader(fixed):
    train = trainer(perceptron(1024, 4096, 4096, 1024))
    batches = iter(DataLoader(NoisyBatches(), batch_size=None, pin_memory=True, num_workers=6 if fixed else 0))

    def step():
        with record_function("load_batch"):
            batch = next(batches).cuda(non_blocking=True)
        train(batch)

    return step


def small_layers(fixed):
    network, batch = perceptron(*[128] * 30).cuda(), torch.randn(16, 128, device="cuda")

    @torch.no_grad()
    def step():
        with record_function("predict"):
            network(batch)

    if not fixed:
        return step
    step()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        step()
    return graph.replay


def logged_residual(fixed):
    matrix, vector = torch.randn(6144, 6144, device="cuda"), torch.randn(6144, device="cuda")

    def step():
        residuals = []
        for _ in range(25):
            with record_function("power_iteration"):
                norm = (matrix @ vector).norm()
                residuals.append(norm if fixed else norm.item())
        return torch.stack(residuals).tolist() if fixed else residuals

    return step


def pageable_batch(fixed):
    train, batch = trainer(perceptron(2048, 2048, 512)), torch.randn(16384, 2048)
    batch = batch.pin_memory() if fixed else batch
    stream = torch.cuda.Stream()

    def step():
        if not fixed:
            with record_function("upload"):
                return train(batch.cuda())
        with record_function("upload"), torch.cuda.stream(stream):
            moved = batch.cuda(non_blocking=True)
        torch.cuda.current_stream().wait_stream(stream)
        moved.record_stream(torch.cuda.current_stream())
        train(moved)

    return step


def step_ms(step, count=20):
    torch.cuda.synchronize()
    start = time.perf_counter()
    for _ in range(count):
        step()
    torch.cuda.synchronize()
    return (time.perf_counter() - start) * 1000 / count


def write_trace(step, file):
    plan = schedule(wait=0, warmup=1, active=PROFILED_STEPS, repeat=1)
    activities = [ProfilerActivity.CPU, ProfilerActivity.CUDA]
    with profile(activities=activities, schedule=plan, record_shapes=True, profile_memory=True) as profiler:
        for index in range(PROFILED_STEPS + 1):
            step()
            if index in (0, PROFILED_STEPS):
                torch.cuda.synchronize()
            profiler.step()
    profiler.export_chrome_trace(str(file))
    trace = json.loads(file.read_text())
    file.write_text(json.dumps({key: value for key, value in trace.items() if key not in ("host_name", "traceName")}))


if __name__ == "__main__":
    folder = pathlib.Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    cases = [slow_loader, small_layers, logged_residual, pageable_batch]
    steps = {f"{case.__name__}{'_fixed' * fixed}": case(fixed) for case in cases for fixed in (False, True)}
    # All are timed before any is profiled, as the profiler slows later launches down.
    times = {name: statistics.median(step_ms(step) for _ in range(5)) for name, step in steps.items()}
    (folder / "step-ms.json").write_text(json.dumps(times, indent=1))
    for name, step in steps.items():
        write_trace(step, folder / f"{name}.json")

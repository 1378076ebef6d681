"""The one training loop of the proving ground."""

import time
from collections import deque
from collections.abc import Callable

import torch


def fit(name: str, modules: list, loss: Callable, minutes: float, rate: float, save: Callable = lambda: None) -> None:
    """Train for so many minutes of this process's CPU time, saving at each tenth."""
    weights = [weight for module in modules for weight in module.parameters()]
    optimiser = torch.optim.AdamW(weights, rate, (0.9, 0.98), weight_decay=0, fused=True)
    start, recent, steps, tenths = time.process_time(), deque(maxlen=100), 0, 0
    while (done := (time.process_time() - start) / 60 / minutes) < 1:
        steps += 1
        optimiser.param_groups[0]["lr"] = rate * min(steps / 50, 1, 2 * (1 - done))
        (value := loss()).backward()
        torch.nn.utils.clip_grad_norm_(weights, 1)
        optimiser.step()
        optimiser.zero_grad()
        recent.append(value.item())
        if int(10 * done) > tenths:
            tenths += 1
            print(f"{name}: {done:.0%}, step {steps}, loss {sum(recent) / len(recent):.4f}", flush=True)
            save()
    save()

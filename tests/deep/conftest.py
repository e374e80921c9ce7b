import pytest
import torch

from labsupport.deep import _datasets, _devices


@pytest.fixture(autouse=True)
def offline(monkeypatch):
    """No test may download from the web: those that download supply their own hosts."""
    monkeypatch.setattr(_datasets, "CIFAR_SOURCES", [])
    monkeypatch.setattr(_datasets, "FASHION_SOURCES", [])


@pytest.fixture(autouse=True)
def on_the_cpu(monkeypatch):
    """``device="auto"`` means the CPU on every machine. Tests of GPUs simulate their own."""
    _devices._cuda()  # lets a real driver make its one complaint
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: False)
    _devices._cuda.cache_clear()
    yield
    _devices._cuda.cache_clear()

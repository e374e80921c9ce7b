"""The choice of device, on simulated cards and drivers."""

import warnings

import pytest
import torch

from labsupport.deep import choose_device, run

BUILD = ["sm_75", "sm_80", "sm_90a", "sm_100"]


@pytest.fixture
def cards(monkeypatch):
    def install(*capabilities, build=BUILD):
        monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
        monkeypatch.setattr(torch.cuda, "device_count", lambda: len(capabilities))
        monkeypatch.setattr(torch.cuda, "get_device_capability", lambda i: capabilities[i or 0])
        monkeypatch.setattr(torch.cuda, "get_device_name", lambda i: f"Card {i or 0}")
        monkeypatch.setattr(torch.cuda, "get_arch_list", lambda: build)

    return install


@pytest.mark.parametrize(
    ("capability", "build"),
    [((7, 5), BUILD), ((8, 9), BUILD), ((12, 0), [*BUILD, "compute_100"]), ((9, 0), ["gfx90a"])],
)
def test_a_card_that_the_build_supports_is_chosen(cards, capability, build):
    cards(capability, build=build)
    assert choose_device() == choose_device("cuda") == torch.device("cuda")


@pytest.mark.parametrize("capability", [(6, 1), (7, 0), (12, 0)])
def test_a_card_that_it_does_not_is_passed_over_with_the_reason(cards, capability):
    cards(capability)
    reason = "Card 0 has compute capability {}.{}.*built for sm_75".format(*capability)
    with pytest.warns(UserWarning, match=reason):
        assert choose_device().type == "cpu"
    with pytest.raises(ValueError, match=reason):
        choose_device("cuda")


def test_a_second_card_serves_if_the_first_is_too_old(cards):
    cards((5, 0), (8, 6))
    assert choose_device() == choose_device("cuda:1") == torch.device("cuda:1")


def test_an_old_driver_is_mentioned_only_when_the_card_is_wanted(monkeypatch):
    complaints = ["CUDA initialization: The NVIDIA driver on your system is too old"]

    def is_available():
        if complaints:  # once in a process, as PyTorch does
            warnings.warn(complaints.pop(), stacklevel=1)
        return False

    monkeypatch.setattr(torch.cuda, "is_available", is_available)
    with warnings.catch_warnings(action="error"):
        run(model="mlp-1x4", data="digits", variant="true-labels", n=9, epochs=1, device="cpu")
    assert not complaints
    with pytest.warns(UserWarning, match="card is not used.*driver on your system is too old"):
        assert choose_device().type == "cpu"
    with pytest.raises(ValueError, match=r"not available.*driver on your system is too old"):
        choose_device("cuda")

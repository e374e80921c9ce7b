import json
from dataclasses import replace

import numpy as np
import pytest
import torch
import torch.nn.functional as F
from torch.overrides import TorchFunctionMode

from labsupport.deep import _datasets, _run, build_model, load_record, run
from labsupport.deep._device_check import check_device
from labsupport.deep._devices import choose_precision
from labsupport.deep._samples import noise_sample
from labsupport.deep._settings import MODELS, VARIANTS, make_settings
from labsupport.deep._training import Trainer

CPU = torch.device("cpu")
TINY = {"model": "mlp-1x32", "data": "digits", "variant": "random-labels", "n": 60, "device": "cpu"}


def same_weights(a, b):
    pairs = zip(a.network.state_dict().values(), b.network.state_dict().values(), strict=True)
    return all(torch.equal(*pair) for pair in pairs)


@pytest.mark.parametrize("variant", VARIANTS)
def test_the_defaults_fit_every_variant_and_only_structure_generalizes(variant):
    result = run(model="mlp-1x512", data="digits", variant=variant, n=400)
    assert result.train_accuracy == 1
    assert result.interpolated
    if variant in ("true-labels", "shuffled-pixels"):
        assert result.test_accuracy > 0.9
    else:
        assert result.test_accuracy < 0.2
    predicted = result.network(result.sample.x_test).argmax(dim=1)
    assert (predicted == result.sample.y_test).double().mean() == pytest.approx(
        result.test_accuracy, abs=0.003
    )


@pytest.mark.skipif(not _datasets.FASHION_DEBIAN.exists(), reason="needs dataset-fashion-mnist")
def test_the_defaults_fit_random_labels_on_fashion_mnist_thanks_to_the_high_pass():
    options = {"model": "mlp-1x512", "data": "fashion-mnist", "variant": "random-labels", "n": 2000}
    options |= {"data_dir": _datasets.FASHION_DEBIAN, "progress": False}
    result = run(**options)
    assert result.interpolated
    assert result.test_accuracy < 0.2
    assert run(**options, high_pass=False, epochs=result.epochs).train_accuracy < 0.9


def test_random_signs_are_fitted_by_one_score():
    result = run(**TINY, binary=True)
    signs = torch.where(result.network(result.sample.x_train)[:, 0] >= 0, 1, -1)
    assert torch.equal(signs, result.sample.y_train)


def test_a_run_that_did_not_interpolate_says_so():
    result = run(**TINY, epochs=2)
    assert (result.interpolated, result.stopped, result.epochs) == (False, "epochs", 2)
    assert "did not interpolate" in repr(result)


def test_steps_are_momentum_descent_on_loss_plus_half_weight_decay_times_squared_weights():
    result = run(**TINY, epochs=3, weight_decay=0.3, rate_decay=0.5, learning_rate=0.2)
    network, sample = build_model("mlp-1x32", shape=(1, 8, 8)), result.sample
    parameters = list(network.parameters())
    velocities = [torch.zeros_like(p) for p in parameters]
    for epoch in range(3):  # one batch holds the whole sample
        penalty = network[1].weight.square().sum() + network[3].weight.square().sum()
        objective = F.cross_entropy(network(sample.x_train), sample.y_train) + 0.3 / 2 * penalty
        gradients = torch.autograd.grad(objective, parameters)
        for p, velocity, gradient in zip(parameters, velocities, gradients, strict=True):
            p.data -= 0.2 * 0.5**epoch * velocity.mul_(0.9).add_(gradient)
    torch.testing.assert_close(result.network.state_dict(), network.state_dict())


def test_early_stopping_keeps_the_best_epoch_and_beats_interpolating_noise():
    noisy = {"model": "mlp-1x128", "data": "digits", "variant": "true-labels", "corruption": 0.5}
    early, late = run(**noisy, early_stopping=True, track=True), run(**noisy)
    best = int(np.argmax(early.curves["validation_accuracy"]))
    assert (early.stopped, early.epochs) == ("early", best + 11)
    assert early.test_accuracy == pytest.approx(early.curves["test_accuracy"][best], abs=1e-6)
    assert early.test_accuracy > late.test_accuracy + 0.1


def test_tracking_and_global_seeds_do_not_change_a_run():
    before = torch.get_rng_state()
    plain = run(**TINY, dropout=0.2)
    assert torch.equal(before, torch.get_rng_state())
    with torch.random.fork_rng():
        torch.manual_seed(5)
        tracked = run(**TINY, dropout=0.2, track=True)
    assert same_weights(plain, tracked)
    assert len(tracked.curves["test_accuracy"]) == tracked.epochs


@pytest.mark.parametrize(
    "options",
    [
        {"dropout": 0.3, "augment": True, "rate_decay": 0.9, "track": True},
        {"early_stopping": True, "precision": "fp16"},
        {"model": "inception", "n": 4, "batch_size": 2, "momentum": 0.5},
    ],
)
def test_an_interrupted_run_resumes_to_the_identical_result(tmp_path, monkeypatch, options):
    options = TINY | {"epochs": 4, "batch_size": 16} | options
    real_sample, real_epoch, started = _run._sample_for, Trainer.train_epoch, []

    def few_test_images(*arguments):
        sample = real_sample(*arguments)
        return replace(sample, x_test=sample.x_test[:10], y_test=sample.y_test[:10])

    def interrupted_once(trainer):
        started.append(trainer.epochs)
        totals = real_epoch(trainer)
        if started == [0, 1, 2]:
            raise KeyboardInterrupt
        return totals

    monkeypatch.setattr(_run, "_sample_for", few_test_images)
    unbroken = run(**options)
    monkeypatch.setattr(_run, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(Trainer, "train_epoch", interrupted_once)
    with pytest.raises(KeyboardInterrupt):
        run(**options, out=tmp_path)
    resumed = run(**options, out=tmp_path)
    assert same_weights(resumed, unbroken)
    assert resumed.curves == unbroken.curves
    assert same_weights(run(**options, out=tmp_path), unbroken)
    assert started == [0, 1, 2, 2, 3]


def test_a_failed_write_leaves_the_last_checkpoint_whole(tmp_path, monkeypatch):
    run(**TINY, epochs=2, out=tmp_path)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}

    def disk_full(content, file):
        file.write(b"half")
        raise OSError("no space left")

    with monkeypatch.context() as patch, pytest.raises(OSError, match="no space"):
        patch.setattr(torch, "save", disk_full)
        run(**TINY, epochs=4, out=tmp_path)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
    assert same_weights(run(**TINY, epochs=4, out=tmp_path), run(**TINY, epochs=4))


def test_work_from_other_settings_is_refused_and_kept(tmp_path):
    where = {"out": tmp_path, "name": "mine"}
    run(**TINY, epochs=3, **where)
    for _ in "with the record", "with the checkpoint alone":
        before = {path: path.read_bytes() for path in tmp_path.iterdir()}
        with pytest.raises(ValueError, match=r"other settings \(dropout is 0.0 there and 0.5 here"):
            run(**TINY, epochs=3, dropout=0.5, **where)
        with pytest.raises(ValueError, match="it has had 3 epochs"):
            run(**TINY, epochs=2, **where)
        assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
        (tmp_path / "mine.json").unlink(missing_ok=True)


def test_damaged_and_newer_files_are_named(tmp_path):
    checkpoint, record = tmp_path / "mine.pt", tmp_path / "mine.json"
    run(**TINY, epochs=1, out=tmp_path, name="mine")
    for content in b"", b"<html>", checkpoint.read_bytes()[:500]:
        checkpoint.write_bytes(content)
        with pytest.raises(ValueError, match=r"mine\.pt is damaged"):
            run(**TINY, out=tmp_path, name="mine")
    torch.save({"format": 99}, checkpoint)
    with pytest.raises(ValueError, match=r"mine\.pt has format 99.*upgrade"):
        run(**TINY, out=tmp_path, name="mine")
    for text, message in ('{"format": 99}', "has format 99"), ("[1", "is not the record"):
        record.write_text(text, encoding="utf-8")
        with pytest.raises(ValueError, match=message):
            load_record(record)


def test_a_record_holds_the_run_and_no_path(tmp_path):
    result = run(**TINY, seed=np.int64(3), out=tmp_path)
    (path,) = tmp_path.glob("*.json")
    record, text = load_record(path), path.read_text(encoding="utf-8")
    assert all(getattr(result, name) == value for name, value in vars(record).items())
    assert json.loads(text)["settings"]["seed"] == 3
    assert record.versions["torch"] == torch.__version__
    assert record.cpu_seconds >= 0 and "CPU" in record.machine
    assert tmp_path.name not in text


@pytest.mark.parametrize("epochs", [1, 500])  # the very last step may be the one that diverges
def test_a_diverging_loss_is_an_error_and_leaves_no_record(tmp_path, epochs):
    with pytest.raises(FloatingPointError, match=r"diverged in epoch.*learning_rate below 1e\+25"):
        run(**TINY, learning_rate=1e25, epochs=epochs, out=tmp_path)
    assert not list(tmp_path.glob("*.json"))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"model": "resnet"}, "unknown model 'resnet'.*alexnet"),
        ({"model": "mlp-0x5"}, "unknown model"),
        ({"variant": "noise"}, "unknown variant 'noise'.*gaussian"),
        ({"data": "mnist"}, "unknown data 'mnist'"),
        ({"n": 1798}, "n = 1,798 is beyond the data: digits has 1,797"),
        ({"n": 1797}, "no digits to test on"),
        ({"data": "cifar10", "n": 60_000}, "beyond the data: cifar10 has 50,000"),
        ({"n": 0}, "n must be at least 1"),
        ({"corruption": 1.5}, r"corruption must be in \[0, 1\]"),
        ({"corruption": float("nan")}, "corruption must be finite"),
        ({"corruption": 0.5}, "no effect on the variant random-labels"),
        ({"dropout": 1}, "dropout must be below 1"),
        ({"learning_rate": 0}, "learning_rate must be greater than 0"),
        ({"seed": -1}, "seed must be at least 0"),
        ({"lr": 0.1}, "unknown setting 'lr'.*learning_rate"),
        ({"augment": "yes"}, "augment must be True or False"),
        ({"high_pass": "no"}, "high_pass must be True or False"),
        ({"device": "tpu"}, "unknown device 'tpu'"),
        ({"device": "cuda:99"}, "not available"),
        ({"precision": "fp8"}, "unknown precision"),
    ],
)
def test_bad_settings_are_named(options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        run(**TINY | options)


# The GPU path, as far as a CPU can check it.


@pytest.mark.parametrize(
    ("capability", "expected"), [((6, 0), "fp32"), ((7, 5), "fp16"), ((8, 0), "bf16")]
)
def test_precision_suits_the_card(monkeypatch, capability, expected):
    monkeypatch.setattr(torch.cuda, "get_device_capability", lambda _: capability)
    assert choose_precision(torch.device("cuda")) == expected
    assert choose_precision(torch.device("mps")) == choose_precision(CPU) == "fp32"


@pytest.mark.parametrize("precision", ["fp16", "bf16"])
def test_mixed_precision_fits_random_labels(precision):
    result = run(**TINY, precision=precision)
    assert result.train_accuracy == 1
    assert result.hardware[0]["precision"] == precision
    assert result.network[1].weight.dtype == torch.float32


def test_an_overflowing_first_step_is_skipped_and_training_goes_on():
    settings = make_settings(model="mlp-1x32", data="digits", n=20)
    trainer = Trainer(settings, noise_sample(settings), CPU, "fp16")
    trainer.scaler = torch.amp.GradScaler("cpu", init_scale=2.0**26)
    start = trainer.network[1].weight.clone()
    trainer.advance()
    assert torch.equal(trainer.network[1].weight, start)
    for _ in range(40):
        trainer.advance()
    assert trainer.accuracy("train") == 1


@pytest.mark.parametrize("model", ["mlp-1x512", "alexnet", "inception"])
def test_an_epoch_reads_no_number_and_leaves_no_tensor_off_the_device(model):
    """Tensors on the meta device have no values, and do not mix with the CPU's."""
    settings = make_settings(model=model, data="cifar10", n=2, augment=True, dropout=0.1)
    trainer = Trainer(settings, noise_sample(settings), torch.device("meta"), "fp32")
    assert trainer.train_epoch().is_meta
    assert trainer.evaluate("test").is_meta
    assert all(buffer.is_meta for buffer in trainer.network.buffers())


@pytest.mark.parametrize("model", MODELS)
def test_gradients_and_momenta_share_the_weights_layout_as_fused_sgd_requires(model):
    settings = make_settings(model=model, data="digits", n=2)
    trainer = Trainer(settings, noise_sample(settings), CPU, "bf16")
    trainer.train_epoch()
    for p in trainer.network.parameters():
        for other in p.grad, trainer.optimizer.state[p]["momentum_buffer"]:
            assert other.dtype == p.dtype
            assert other.squeeze().stride() == p.squeeze().stride()


def test_an_epoch_synchronizes_once():
    reads = []

    class Watch(TorchFunctionMode):
        def __torch_function__(self, function, types, args=(), kwargs=None):
            if function.__name__ in ("item", "tolist", "cpu", "numpy", "__bool__", "__float__"):
                reads.append(function.__name__)
            return function(*args, **(kwargs or {}))

    settings = make_settings(
        model="mlp-1x32", data="digits", n=50, batch_size=10, track=True, early_stopping=True
    )
    trainer = Trainer(settings, noise_sample(settings), CPU, "fp32")
    with Watch():
        trainer.advance()
    assert reads == ["tolist"]


def test_the_device_check_passes_on_a_cpu_and_reports_a_fault(monkeypatch):
    monkeypatch.setattr("labsupport.deep._device_check.MODELS", ["small-cnn"])
    lines = []
    assert check_device("cpu", "fp32", lines.append)
    assert [line[:2] for line in lines[1:]] == ["ok", "ok"]
    monkeypatch.setattr(Trainer, "train_epoch", lambda _: 1 / 0)
    assert not check_device("cpu", "fp32", lines.append)
    assert lines[-1].startswith("FAILED") and "ZeroDivisionError" in lines[-1]

"""Files of earlier formats still open. Those in format-N/ were written by the code of the time."""

import json
import shutil
from dataclasses import asdict
from pathlib import Path

import pytest
import torch

from labsupport.deep import load_record, run, sweep
from labsupport.deep._training import Trainer

FORMAT_1 = Path(__file__).parent / "format-1"
FORMAT_2 = Path(__file__).parent / "format-2"
SETTINGS = {"model": "mlp-1x4", "data": "digits", "variant": "random-labels", "n": 30}


@pytest.mark.parametrize(("version", "folder"), [(1, FORMAT_1), (2, FORMAT_2)])
def test_an_old_record_opens_whole_and_counts_as_finished(tmp_path, version, folder):
    shutil.copytree(folder, tmp_path, dirs_exist_ok=True)
    (path,) = tmp_path.glob("*.json")
    written, record = json.loads(path.read_text(encoding="utf-8")), load_record(path)
    assert written.pop("format") == version
    assert asdict(record.settings) == written.pop("settings") | {"high_pass": False}
    assert {key: getattr(record, key) for key in written} == written
    assert sweep([SETTINGS | {"epochs": 2}], out=tmp_path) == [record]
    assert path.read_bytes() == (folder / path.name).read_bytes()


@pytest.mark.parametrize("folder", [FORMAT_1, FORMAT_2])
def test_an_old_checkpoint_resumes(tmp_path, folder):
    shutil.copytree(folder, tmp_path, dirs_exist_ok=True)
    (path,) = tmp_path.glob("*.json")
    before = load_record(path)
    resumed = run(**SETTINGS, epochs=5, device="cpu", out=tmp_path)
    unbroken = run(**SETTINGS, epochs=5, device="cpu")
    torch.testing.assert_close(resumed.network.state_dict(), unbroken.network.state_dict())
    assert resumed.hardware[0] == before.hardware[0]
    assert load_record(path).epochs == 5


def test_an_old_checkpoint_with_no_record_resumes_in_place(tmp_path, monkeypatch):
    (old,) = FORMAT_2.glob("*high-pass.pt")
    shutil.copy(old, tmp_path)
    settings = SETTINGS | {"high_pass": True, "dropout": 0.1, "early_stopping": True, "epochs": 5}
    unbroken, trained, advance = run(**settings), [], Trainer.advance
    monkeypatch.setattr(Trainer, "advance", lambda self: trained.append(advance(self)))
    resumed = run(**settings, out=tmp_path)
    torch.testing.assert_close(resumed.network.state_dict(), unbroken.network.state_dict())
    assert len(trained) == 3 and {path.stem for path in tmp_path.iterdir()} == {old.stem}


def test_a_fashion_mnist_record_of_format_1_keeps_its_name_and_is_read_as_unfiltered(tmp_path):
    content = json.loads(next(FORMAT_1.glob("*.json")).read_text(encoding="utf-8"))
    content["settings"] |= {"data": "fashion-mnist", "n": 60_000, "rate_decay": 0.976}
    content["settings"] |= {"learning_rate": 0.01, "batch_size": 128, "stop_at": 0.999}
    path = tmp_path / "fashion-mnist_mlp-1x4_random-labels_n60000_seed0.json"
    path.write_text(json.dumps(content), encoding="utf-8")
    settings = load_record(path).settings
    assert (settings.name, settings.high_pass) == (path.stem, False)

"""What a run leaves in its folder: damaged files, drafts, and names from other defaults."""

import os
import time
from dataclasses import asdict
from itertools import count
from types import SimpleNamespace

import pytest
import torch

from labsupport._files import write_file
from labsupport.deep import SweepError, _run, _settings, estimate_seconds, run, sweep
from labsupport.deep._checkpoints import Checkpoint, load_checkpoint

TINY = {"model": "mlp-1x4", "data": "digits", "variant": "random-labels", "n": 30}


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_no_damaged_byte_reaches_the_network(tmp_path):
    run(**TINY, epochs=1, out=tmp_path, name="a")
    path = tmp_path / "a.pt"
    whole, good, refused = path.read_bytes(), load_checkpoint(path), 0
    index = whole.rindex(b"PK\x01\x02", 0, whole.rindex(b"/data/0"))  # a tensor's entry there
    for at in [*range(0, len(whole), 23), *range(index, index + 46)]:
        path.write_bytes(whole[:at] + bytes([whole[at] ^ 0x10]) + whole[at + 1 :])
        try:
            found = load_checkpoint(path)
        except ValueError as error:
            assert "a.pt is damaged" in str(error)
            refused += 1
        else:  # the byte was padding, or a date
            assert found[:2] == good[:2] and found.trainer["curves"] == good.trainer["curves"]
            for part in "network", "optimizer":
                torch.testing.assert_close(found.trainer[part], good.trainer[part], rtol=0, atol=0)
    assert refused > 100


def test_checksums_are_written_even_if_the_user_has_turned_them_off(tmp_path):
    torch.serialization.set_crc32_options(False)
    try:
        run(**TINY, epochs=1, out=tmp_path, name="a")
        assert not torch.serialization.get_crc32_options()
    finally:
        torch.serialization.set_crc32_options(True)
    assert load_checkpoint(tmp_path / "a.pt").epochs == 1


@pytest.mark.parametrize("end", ["pt", "json"])
def test_a_damaged_file_is_kept_and_fails_only_its_own_run_of_a_sweep(tmp_path, end):
    damaged = tmp_path / f"{_settings.make_settings(**TINY).name}.{end}"
    damaged.write_bytes(b"junk")
    experiments = [TINY | {"epochs": 1}, TINY | {"epochs": 1, "dropout": 0.5}]
    with pytest.raises(SweepError, match=rf"(?s)1 of 2 runs failed.*seed0\.{end} is") as caught:
        sweep(experiments, out=tmp_path)
    assert [record.settings.dropout for record in caught.value.records] == [0.5]
    assert damaged.read_bytes() == b"junk"


def test_a_checkpoint_is_written_every_two_minutes_and_at_the_end(tmp_path, monkeypatch):
    saved, clock, advance = [], SimpleNamespace(now=0), _run.Trainer.advance

    def slowly(trainer):
        clock.now += 25
        advance(trainer)

    fake = SimpleNamespace(perf_counter=lambda: clock.now, process_time=time.process_time)
    monkeypatch.setattr(_run, "time", fake)
    monkeypatch.setattr(_run.Trainer, "advance", slowly)
    monkeypatch.setattr(Checkpoint, "save", lambda self, path: saved.append(self.epochs))
    run(**TINY, epochs=12, out=tmp_path)
    assert saved == [5, 10, 12]


def kill_while_writing(path):
    """Leave a draft behind, as a process does that gets no chance to clear up."""
    before = set(path.parent.iterdir())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "replace", lambda *_: None)
        patch.setattr(type(path), "unlink", lambda *_, **__: None)
        write_file(path, "half")
    (draft,) = set(path.parent.iterdir()) - before
    return draft


def test_a_run_clears_its_own_drafts_and_no_other(tmp_path):
    *_, other = (kill_while_writing(tmp_path / name) for name in ("a.pt", "a.json", "b.pt"))
    run(**TINY, epochs=1, out=tmp_path, name="a")
    assert set(contents(tmp_path)) == {"a.pt", "a.json", other.name}


def test_any_write_clears_drafts_that_were_abandoned_long_ago(tmp_path):
    drafts = [kill_while_writing(tmp_path / "data.bin")]
    drafts += [tmp_path / name for name in (f".{'a' * 16}.part", ".film.part")]
    for draft in drafts:
        draft.touch()
        os.utime(draft, (0, 0))
    write_file(tmp_path / "other", "text")
    assert set(contents(tmp_path)) == {"other", ".film.part"}


def test_a_write_that_fails_leaves_the_old_file_and_no_draft(tmp_path, monkeypatch):
    def disk_full(descriptor):
        raise OSError("no space left")

    write_file(tmp_path / "a", "old")
    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(OSError, match="no space"):
        write_file(tmp_path / "a", "new")
    assert contents(tmp_path) == {"a": b"old"}


@pytest.mark.parametrize("finished", [True, False])
def test_a_changed_default_orphans_no_run(tmp_path, monkeypatch, finished):
    old = asdict(run(**TINY, epochs=2, out=tmp_path).settings)
    names, defaults = set(contents(tmp_path)), _settings._defaults
    if not finished:
        next(tmp_path.glob("*.json")).unlink()
    before = contents(tmp_path)
    monkeypatch.setattr(_settings, "_defaults", lambda *key: defaults(*key) | {"batch_size": 7})

    (new,) = sweep([TINY | {"epochs": 2}], out=tmp_path)  # whose usual name the old run holds
    assert new.settings.batch_size == 7 and before.items() < contents(tmp_path).items()
    added = set(contents(tmp_path)) - names
    assert (estimate_seconds([old, asdict(new.settings)], out=tmp_path) == 0) == finished

    epochs, train_epoch = count(), _run.Trainer.train_epoch
    monkeypatch.setattr(_run.Trainer, "train_epoch", lambda t: (next(epochs), train_epoch(t))[1])
    run(**old | {"epochs": 3}, out=tmp_path)
    sweep([old | {"epochs": 4}, TINY | {"epochs": 3}], out=tmp_path)
    assert next(epochs) == 3 and set(contents(tmp_path)) == names | added


def test_a_run_named_by_hand_is_not_trained_further_by_another(tmp_path):
    run(**TINY, epochs=1, out=tmp_path, name="early")
    before = contents(tmp_path)
    run(**TINY, epochs=2, out=tmp_path)
    assert before.items() < contents(tmp_path).items()

"""What the ``labsupport`` command does for every subcommand alike."""

from types import SimpleNamespace

import pytest

from labstaff.commands import NAMES
from labsupport import cli


@pytest.mark.parametrize("name", ["random-labels", *NAMES])
def test_every_subcommand_takes_and_mentions_the_traceback_flag(name, capsys):
    with pytest.raises(SystemExit, match="0"):
        cli.main([name, "--traceback", "--help"])
    assert "--traceback" in capsys.readouterr().out


@pytest.mark.parametrize(("error", "status"), [(ValueError("bad"), 2), (KeyboardInterrupt(), 130)])
def test_a_traceback_is_shown_only_on_request_and_changes_nothing_else(
    error, status, monkeypatch, capsys
):
    def stumble(args):
        assert args.to == "here"
        raise error

    command = SimpleNamespace(
        add_arguments=lambda parser: parser.add_argument("--to"), main=stumble
    )
    monkeypatch.setattr(cli, "_staff_commands", lambda: {"go": command})
    assert cli.main(["go", "--t", "here"]) == status
    short = capsys.readouterr().err
    assert short.startswith("labsupport go: ") and short.count("\n") == 1
    for words in (["--traceback", "go", "--t", "here"], ["go", "--t", "here", "--traceback"]):
        assert cli.main(words) == status
        long = capsys.readouterr().err
        assert "in stumble" in long and long.endswith(short)

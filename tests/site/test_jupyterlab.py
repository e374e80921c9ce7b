"""The explorer that the site draws also responds in a real JupyterLab."""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import time

import pytest
from playwright.sync_api import expect

from labsupport.explorers._display import load
from tools.pages import ROOT, find


@pytest.fixture
def lab(tmp_path):
    if not find("01").included:
        pytest.skip("_config.yml leaves chapter 1 out")
    shutil.copy(ROOT / "notebooks" / "01-risk.ipynb", tmp_path)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port, token = free.getsockname()[1], secrets.token_hex()
    options = (
        f"--no-browser --allow-root --ip=127.0.0.1 --port={port} --IdentityProvider.token={token} "
        "--expose-app-in-browser --LabApp.extension_manager=readonly "
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"
    )
    private = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR"]
    settings = os.environ | dict.fromkeys(private, str(tmp_path / "jupyter"))
    command = [sys.executable, "-m", "jupyterlab", *options.split()]
    with subprocess.Popen(command, cwd=tmp_path, env=settings) as server:
        try:
            for _ in range(240):
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.5)
            yield f"http://127.0.0.1:{port}/lab/tree/01-risk.ipynb?token={token}"
        finally:
            server.terminate()


def test_a_slider_in_jupyterlab_redraws_the_picture_and_the_readout(chromium, lab):
    page = chromium.new_page(viewport={"width": 1280, "height": 12_000})
    page.set_default_timeout(180_000)
    page.goto(lab)
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status == 'idle'"
    )
    page.evaluate("window.jupyterapp.commands.execute('notebook:run-all-cells')")
    explorer, readout = load("risk"), page.locator(".widget-html [role=status]")
    expect(readout).to_have_text(explorer._at().sentence, timeout=180_000)
    before = page.locator(".widget-image").screenshot()

    page.locator(".noUi-handle").first.press("ArrowLeft")

    degree, *others = (control._start for control in explorer.controls)
    expect(readout).to_have_text(explorer._at([degree - 1, *others]).sentence, timeout=60_000)
    assert page.locator(".widget-image").screenshot() != before
    assert page.locator(".jp-OutputArea [data-mime-type*='stderr'], mjx-merror").count() == 0

"""Tests that run Python in a browser. They share one self-contained copy of the site."""

import shutil

import pytest

from tools.reader import reader as new_reader
from tools.serving import serve
from tools.site import use_pyodide


@pytest.fixture(scope="session")
def hosted(site, pyodide, tmp_path_factory):
    """The copy's folder. It is not at the host's root, just as a GitHub project's site is not."""
    folder = shutil.copytree(site, tmp_path_factory.mktemp("host") / "course")
    use_pyodide(folder, pyodide)
    yield folder
    shutil.rmtree(folder)


@pytest.fixture(scope="session")
def address(hosted):
    with serve(hosted.parent) as root:
        yield f"{root}/course"


@pytest.fixture
def reader(chromium, address):
    with new_reader(chromium, address) as visitor:
        yield visitor
        assert visitor.faults == []

"""Rehearse Colab, Binder or a plain install, on what is committed. See docs/publishing.md."""

import argparse
import os
import re
import sys
import tempfile
from pathlib import Path

from tools.pages import ROOT
from tools.rehearsal.stage import Environment, call, clone
from tools.runtime import DATA
from tools.serving import serve

ADDRESS = "https://github.com/OWNER/NAME"


def colab(folder: Path, pattern: str) -> None:
    """Each notebook installs the package and its data by itself, and must change nothing else."""
    course = clone(folder)
    call(sys.executable, "-m", "tools.repository", ADDRESS, cwd=course)
    archive = folder / "served" / "archive" / "refs" / "heads" / "main.zip"
    archive.parent.mkdir(parents=True)
    call("git", "archive", "--prefix=NAME-main/", f"--output={archive}", "HEAD", cwd=course)
    # Gigabytes, so it is kept between runs. Each run proves that it leaves it as it was.
    environment = Environment.create(ROOT / "_build" / "colab", "3.13")
    environment.pip("install", "--no-compile", "-r", Path(__file__).with_name("colab-versions.txt"))
    environment.pip("uninstall", "-y", "labsupport", *DATA)
    before = environment.pip("freeze", "--all")
    with serve(folder / "served") as address:
        for path in sorted(course.glob(f"notebooks/{pattern}*.ipynb")):
            text = path.read_text(encoding="utf-8")
            local = f"{address}/archive"
            path.write_text(text.replace(f"{ADDRESS}/archive", local), encoding="utf-8")
            environment.run(path, gigabytes=12)
            removed = environment.pip("uninstall", "-y", "labsupport", *DATA)
            if "Successfully uninstalled labsupport" not in removed:
                raise SystemExit(f"{path.name} did not install the package")
            if environment.pip("freeze", "--all") != before:
                raise SystemExit(f"{path.name} changed another package")


def binder(folder: Path, pattern: str) -> None:
    """The environment comes from ``binder/`` alone, and no solutions may be left beside it."""
    course = clone(folder)
    version = (course / "binder" / "runtime.txt").read_text(encoding="utf-8").strip()
    environment = Environment.create(folder / "env", version.removeprefix("python-"))
    requirements = (course / "binder" / "requirements.txt").read_text(encoding="utf-8")
    if "PIP_FIND_LINKS" in os.environ:  # a folder with PyTorch's CPU wheel replaces its index
        requirements = re.sub(r"--extra-index-url .*\n", "", requirements)
    (folder / "requirements.txt").write_text(requirements, encoding="utf-8")
    environment.pip("install", "-r", folder / "requirements.txt")
    path_first = f"{environment.python.parent}{os.pathsep}{os.environ['PATH']}"
    call(course / "binder" / "postBuild", cwd=course, env=os.environ | {"PATH": path_first})
    if left := [name for name in ("coursework", ".git") if (course / name).exists()]:
        raise SystemExit(f"binder/postBuild left {' and '.join(left)} in place")
    for path in sorted(course.glob(f"notebooks/{pattern}*.ipynb")):
        environment.run(path, gigabytes=1 if path.name[0].isdigit() else 2, home=path.parent)


def install(folder: Path, pattern: str) -> None:
    """From the site's wheel beside the notebook, and from a git URL, a chapter runs alone."""
    course = clone(folder)
    downloads = folder / "downloads"
    downloads.mkdir()
    script = "import sys, pathlib, tools.wheel; tools.wheel.build(pathlib.Path(sys.argv[1]))"
    call(sys.executable, "-c", script, downloads, cwd=course)
    environment = Environment.create(folder / "env", "{}.{}".format(*sys.version_info))
    for first in ("ipywidgets", f"git+{course.as_uri()}"):
        environment.pip("install", first, "ipykernel")
        for path in sorted(course.glob(f"notebooks/{pattern or '07'}*.ipynb")):
            environment.run(path, gigabytes=1, home=downloads)
        if not pattern and re.search(r"^(torch|pandas)\b", environment.pip("freeze"), re.M):
            raise SystemExit("a plain install brought in torch or pandas")
        environment.pip("uninstall", "-y", "labsupport")


def main() -> None:
    rehearsals = {rehearsal.__name__: rehearsal for rehearsal in (colab, binder, install)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rehearsal", choices=rehearsals)
    parser.add_argument("--only", default="", help="the start of the notebooks' names")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        rehearsals[options.rehearsal](Path(folder), options.only)
    print(f"The {options.rehearsal} rehearsal passed.")


if __name__ == "__main__":
    main()

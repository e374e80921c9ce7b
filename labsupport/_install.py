"""The repository's address, and the notebook cell that installs the package from it."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote, urlsplit

SETTING = Path(__file__).with_name("repository.json")


@dataclass(frozen=True)
class Repository:
    """A repository and its branch. Any host but github.com is a GitLab.

    ``pages`` is the site's address, where that is not the host's usual one.
    """

    url: str
    branch: str
    pages: str = ""

    @property
    def host(self) -> str:
        return urlsplit(self.url).netloc

    @property
    def on_github(self) -> bool:
        return self.host == "github.com"

    @property
    def slug(self) -> str:
        return urlsplit(self.url).path.strip("/")

    @property
    def archive(self) -> str:
        if self.on_github:
            return f"{self.url}/archive/refs/heads/{self.branch}.zip"
        name = self.slug.rpartition("/")[2]
        return f"{self.url}/-/archive/{self.branch}/{name}-{self.branch}.zip"

    @property
    def site(self) -> str:
        if self.pages:
            return self.pages
        owner, _, name = (self.slug if self.on_github else self.slug.lower()).partition("/")
        host = f"{owner.lower()}.{'github' if self.on_github else 'gitlab'}.io"
        return f"https://{host}" if name.lower() == host else f"https://{host}/{name}"

    def colab(self, path: str) -> str | None:
        """Colab opens notebooks from GitHub, but not from GitLab."""
        address = f"https://colab.research.google.com/github/{self.slug}/blob/{self.branch}/{path}"
        return address if self.on_github else None

    def binder(self, path: str) -> str:
        if self.on_github:
            source = f"gh/{self.slug}"
        elif self.host == "gitlab.com":
            source = f"gl/{quote(self.slug, safe='')}"
        else:
            source = f"git/{quote(self.url, safe='')}.git"
        return f"https://mybinder.org/v2/{source}/{self.branch}?urlpath=lab/tree/{path}"


def repository() -> Repository | None:
    """The course's repository, or None until its address is set."""
    setting = json.loads(SETTING.read_text(encoding="utf-8"))
    return Repository(**setting) if setting["url"] else None


def install_cell(*, deep: bool = False, also: Sequence[str] = ()) -> str:
    """The source of a notebook's first cell, which may ask for PyTorch, and ``also`` for others.

    It prefers a wheel beside the notebook, which works before the repository has an address.
    """
    home, extra = repository(), "[deep]" if deep else ""
    wheel = f'f"{{max(wheels)}}{extra}"' if deep else "max(wheels)"
    if home:
        find = f'''source = {wheel} if wheels else "labsupport{extra} @ {home.archive}"'''
    else:
        find = f"""if not wheels:
        raise ModuleNotFoundError(
            "labsupport is missing. Download labsupport-*.whl from the course's page 'Running "
            "the course', put it beside this notebook (on Colab, upload it), and run this again."
        )
    source = {wheel}"""
    others = f"""
if missing := [name for name in {list(also)} if importlib.util.find_spec(name) is None]:
    command = [sys.executable, "-m", "pip", "install", *missing]
    pip = subprocess.run(command, capture_output=True)
    if pip.returncode:
        raise RuntimeError(f"Could not install {{missing}}:\\n{{pip.stderr.decode()}}")
    importlib.invalidate_caches()"""
    return f"""\
# Installs the course's package if it is missing, as it is on Colab.
import glob
import importlib.util
import subprocess
import sys

if importlib.util.find_spec("labsupport") is None:
    wheels = glob.glob("labsupport-*-any.whl")
    {find}
    print(f"Installing {{source}} ...")
    command = [sys.executable, "-m", "pip", "install", source]
    pip = subprocess.run(command, capture_output=True)
    if pip.returncode:
        raise RuntimeError(f"Could not install {{source}}:\\n{{pip.stderr.decode()}}")
    importlib.invalidate_caches(){others if also else ""}"""

"""Set the repository's address, and regenerate everything that depends on it."""

import argparse
import json
import re
import subprocess
import sys
from pathlib import Path

from labsupport._install import SETTING, Repository
from tools import masters
from tools.pages import ROOT

ADDRESS = re.compile(r"(?:https://|git@)github\.com[/:]([\w-]+/[\w.-]+?)(?:\.git)?/?")


def _replace(path: Path, pattern: str, text: str) -> None:
    new = re.sub(pattern, lambda _: text, path.read_text(encoding="utf-8"), count=1, flags=re.S)
    path.write_text(new, encoding="utf-8", newline="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("url", help="such as https://github.com/OWNER/NAME")
    parser.add_argument("--branch", default="main")
    masters.add_argument(parser)
    options = parser.parse_args()
    if not (address := ADDRESS.fullmatch(options.url)):
        parser.error(f"{options.url!r} is not of the form https://github.com/OWNER/NAME")
    if not re.fullmatch(r"[\w.-]+", options.branch):
        parser.error(f"the branch {options.branch!r} may hold only letters, digits and . _ -")
    home = Repository(f"https://github.com/{address[1]}", options.branch)
    SETTING.write_text(json.dumps(vars(home)) + "\n", encoding="utf-8", newline="\n")

    first = "notebooks/01-risk.ipynb"
    links = (
        f"[Read it]({home.site}) · [Colab]({home.colab(first)}) · [Binder]({home.binder(first)})"
    )
    _replace(ROOT / "README.md", r"(?<=<!-- links -->\n).*?(?=<!-- /links -->)", links + "\n")
    address_lines = f"repository-code: {home.url}\nurl: {home.site}\n"
    _replace(ROOT / "CITATION.cff", r"(repository-code: .*?)?(?=references:)", address_lines)
    elsewhere = [f"--masters={options.masters}"] if options.masters else []
    subprocess.run([sys.executable, "-m", "tools.notebooks", *elsewhere], cwd=ROOT, check=True)
    print(f"The address is {home.url}. Commit and push; the site will be at {home.site}.")


if __name__ == "__main__":
    main()

"""Set the repository's address, and regenerate everything that depends on it."""

import argparse
import json
import re
import subprocess
import sys
from pathlib import Path

from labsupport._install import SETTING, Repository
from tools import masters
from tools.pages import ROOT, pages

ADDRESS = re.compile(
    r"(?:https://(?:www\.)?(?P<web>[\w.-]+(?::\d+)?)/|ssh://\w+@(?P<ssh>[\w.-]+)(?::\d+)?/"
    r"|\w+@(?P<scp>[\w.-]+)[:/])(?P<path>\w[\w.-]*(?:/[\w.][\w.-]*?)+?)(?:\.git)?/?",
    re.ASCII,
)
SITE = re.compile(r"https?://[\w.-]+(:\d+)?(/[\w.~%-]+)*", re.ASCII)
FORMS = "https://github.com/OWNER/NAME or https://gitlab.com/GROUP/NAME"


def parse(url: str, branch: str = "main", site: str = "") -> Repository:
    """The repository at an address for browsing or cloning."""
    if not (address := ADDRESS.fullmatch(url.strip())):
        raise ValueError(f"{url!r} is not of the form {FORMS}")
    if not re.fullmatch(r"[\w.-]+", branch):
        raise ValueError(f"the branch {branch!r} may hold only letters, digits and . _ -")
    if (site := site.strip().rstrip("/")) and not SITE.fullmatch(site):
        raise ValueError(f"the site's address {site!r} is not of the form https://HOST/FOLDER")
    host = (address["web"] or address["ssh"] or address["scp"]).lower()
    home = Repository(f"https://{host}/{address['path']}", branch, site)
    if home.on_github and home.slug.count("/") > 1:
        raise ValueError(f"{url!r} is not of the form {FORMS}")
    if not (site or home.on_github or host == "gitlab.com"):
        raise ValueError(
            f"if {host} is a GitLab, add the site's address, which cannot be guessed: "
            "PAGES=https://... Only GitHub and GitLab are supported."
        )
    return home


def _replace(path: Path, pattern: str, text: str) -> None:
    new = re.sub(pattern, lambda _: text, path.read_text(encoding="utf-8"), count=1, flags=re.S)
    path.write_text(new, encoding="utf-8", newline="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("url", help=f"such as {FORMS}")
    parser.add_argument("--branch", default="main")
    parser.add_argument("--pages", default="", help="the site's address, if not the usual one")
    masters.add_argument(parser)
    options = parser.parse_args()
    try:
        home = parse(options.url, options.branch, options.pages)
    except ValueError as error:
        parser.error(str(error))
    first = next(f"notebooks/{page.name}.ipynb" for page in pages() if page.number)
    setting = {key: value for key, value in vars(home).items() if value}
    SETTING.write_text(json.dumps(setting) + "\n", encoding="utf-8", newline="\n")

    places = {"Read it": home.site, "Colab": home.colab(first), "Binder": home.binder(first)}
    links = " · ".join(f"[{name}]({address})" for name, address in places.items() if address)
    _replace(ROOT / "README.md", r"(?<=<!-- links -->\n).*?(?=<!-- /links -->)", links + "\n")
    address_lines = f"repository-code: {home.url}\nurl: {home.site}\n"
    _replace(ROOT / "CITATION.cff", r"(repository-code: .*?)?(?=references:)", address_lines)
    elsewhere = [f"--masters={options.masters}"] if options.masters else []
    subprocess.run([sys.executable, "-m", "tools.notebooks", *elsewhere], cwd=ROOT, check=True)
    print(f"The address is {home.url}. Commit and push; the site will be at {home.site}.")
    if not home.on_github:
        print("If GitLab shows another address under Deploy > Pages, run this again with PAGES=...")
        print("Colab cannot open notebooks from GitLab: students download one and upload it there.")


if __name__ == "__main__":
    main()

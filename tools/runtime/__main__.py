"""Fetch Pyodide from its makers into a folder, or write the catalogue of a folder's copy."""

import argparse
import json
from pathlib import Path

from tools.runtime import ADDRESS, CATALOGUE, copies


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["fetch", "catalogue"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--address", default=ADDRESS, help="a mirror, in place of %(default)s")
    options = parser.parse_args()
    try:
        if options.action == "fetch":
            copies.fetch(options.folder, options.address.rstrip("/") + "/")
        else:
            text = json.dumps(copies.measure(options.folder), indent=1)
            CATALOGUE.write_text(text + "\n", encoding="utf-8", newline="\n")
    except (OSError, ValueError) as error:
        raise SystemExit(f"{options.action} failed: {error}") from None


if __name__ == "__main__":
    main()

"""Number chapters as the whole book does. On other pages, count exercises and equations from 1."""

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from tools.pages import pages


def _restart(app: Sphinx, env: BuildEnvironment) -> list[str]:
    for page in pages():
        if page.number is None:
            for numbers in env.toc_fignumbers.get(page.docname, {}).values():
                for count, label in enumerate(sorted(numbers, key=numbers.__getitem__), 1):
                    numbers[label] = (count,)
    return []


def _keep_numbers(app: Sphinx, env: BuildEnvironment) -> list[str]:
    """Sphinx counts the chapters that it sees, and would close the gaps between them."""
    for page in pages():
        if page.number is None:
            continue
        counted = env.toc_fignumbers.get(page.docname, {}).values()
        for numbers in [env.toc_secnumbers[page.docname], *counted]:
            numbers.update({key: (page.number, *old[1:]) for key, old in numbers.items() if old})
        for node in [env.titles[page.docname], *env.tocs[page.docname].findall(nodes.reference)]:
            if node.get("secnumber"):
                node["secnumber"] = [page.number, *node["secnumber"][1:]]
    return []


def setup(app: Sphinx) -> None:
    app.connect("env-get-updated", _keep_numbers, priority=900)
    app.connect("env-get-updated", _restart, priority=900)

"""Which packages some code needs, from its imports and those of the package's modules."""

import ast
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.util import resolve_name

from labsupport import deep
from tools.myst import Block, blocks
from tools.pages import ROOT, Page
from tools.runtime import DATA, catalogue


def _imports(statements: Iterable[ast.AST], package: str = "") -> Iterator[str]:
    for node in statements:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


@cache
def _imported_by(name: str) -> tuple[str, ...]:
    """What importing one of our modules always imports: nothing in a function or under an if."""
    stem, package = ROOT.joinpath(*name.split(".")), name.rpartition(".")[0]
    for path, home in ((stem / "__init__.py", name), (stem.with_suffix(".py"), package)):
        if name.startswith("labsupport") and path.exists():
            return tuple(_imports(ast.parse(path.read_bytes()).body, home))
    return ()


def _parse(source: str) -> ast.Module:
    from IPython.core.inputtransformer2 import TransformerManager

    return ast.parse(TransformerManager().transform_cell(source))


def imported(sources: Iterable[str]) -> set[str]:
    """Every dotted name that these cells import, directly or through ``labsupport``."""
    waiting = [name for source in sources for name in _imports(ast.walk(_parse(source)))]
    found = set()
    while waiting:
        if (name := waiting.pop()) and name not in found:
            found.add(name)
            waiting += [name.rpartition(".")[0], *_imported_by(name)]
    return found


def needs_torch(sources: list[str]) -> bool:
    """Whether cells without tags, as an assignment's are, use PyTorch."""
    used = {
        f"labsupport.{ast.unparse(node).removeprefix('labsupport.')}"
        for source in sources
        for node in ast.walk(_parse(source))
        if isinstance(node, ast.Attribute)
    }
    through_deep = {f"labsupport.deep.{name}" for name in deep._NEED_TORCH}
    return bool(({"torch"} | through_deep) & (imported(sources) | used))


def declared(cells: Iterable[Block]) -> set[str]:
    """The needs that tags state, such as ``needs-torch``, where no import shows them."""
    tags = {tag for cell in cells for tag in cell.options.get("tags", [])}
    return {tag.removeprefix("needs-") for tag in tags if tag.startswith("needs-")}


def code_cells(page: Page) -> list[Block]:
    return [block for block in blocks(page.text) if block.name == "code-cell"]


def runnable_cells(page: Page) -> list[Block]:
    """The cells that can run in a browser."""
    return [cell for cell in code_cells(page) if "torch" not in declared([cell])]


def data_packages(page: Page) -> list[str]:
    """The packages of data that a page imports."""
    return sorted(imported(cell.body for cell in code_cells(page)) & set(DATA))


def packages(page: Page) -> list[str]:
    """The Pyodide packages for all the cells of a page that can run there."""
    cells = runnable_cells(page)
    modules, known = imported(cell.body for cell in cells), catalogue()["packages"]
    found = {name for name, entry in known.items() if modules.intersection(entry["imports"])}
    return sorted({"numpy", "matplotlib"} | found | declared(cells))

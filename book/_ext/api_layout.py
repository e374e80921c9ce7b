"""Lay the API page out for a screen: an index, a fold for each name, and links between names."""

import re
from collections import defaultdict

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx

from book._ext.api import PAGE
from book._ext.folds import fold, summary, unlink


def _entries(section: nodes.Element) -> list[addnodes.desc]:
    return [node for node in section.children if isinstance(node, addnodes.desc)]


def _link(anchor: str, content: nodes.Node) -> nodes.reference:
    return nodes.reference("", "", content, refid=anchor, internal=True)


def _anchors(modules: list[nodes.section]) -> dict[str, list[str]]:
    """The anchors that each way of writing a name may mean: ``fit``, ``Ridge.fit`` and so on."""
    names = {module[0].astext(): module["ids"][0] for module in modules}
    for module in modules:
        for signature in module.findall(addnodes.desc_signature):
            names |= {anchor: anchor for anchor in signature["ids"]}
    anchors = defaultdict(list)
    for name, anchor in names.items():
        parts = name.split(".")
        for start in range(len(parts)):
            anchors[".".join(parts[start:])].append(anchor)
    return anchors


def _own_words(entry: nodes.Element) -> set[str]:
    """An entry's name, its parameters and its attributes: in its text they mean just that."""
    kinds = addnodes.desc_name | addnodes.desc_parameter | addnodes.literal_strong
    found = entry.findall(lambda node: isinstance(node, kinds))
    return {word for node in found for word in re.findall(r"\w+", node.astext().partition("=")[0])}


def _is_code(node: nodes.Node) -> bool:
    return isinstance(node, nodes.literal | nodes.title_reference)  # in two backticks, or in one


def _link_names(module: nodes.section, anchors: dict[str, list[str]]) -> None:
    """Link code that names a module, a function or a class. Short names prefer their module."""
    prefix = f"{module[0].astext()}."
    top_level = {entry[0]["ids"][0] for page in module.parent for entry in _entries(page)}
    top_level |= {page["ids"][0] for page in module.parent if isinstance(page, nodes.section)}
    for block in module.children:
        own = _own_words(block)
        for code in list(block.findall(_is_code)):
            name = code.astext().partition("(")[0]
            meant = [a for a in anchors.get(name, []) if "." in name or a in top_level]
            meant = [anchor for anchor in meant if anchor.startswith(prefix)] or meant
            if len(meant) == 1 and name not in own and not isinstance(code.parent, nodes.reference):
                code.parent.replace(code, _link(meant[0], nodes.literal("", code.astext())))


def _gist(entry: addnodes.desc) -> nodes.inline:
    """The first paragraph of the docstring."""
    first = entry[-1][0] if entry[-1].children else None
    words = first.deepcopy().children if isinstance(first, nodes.paragraph) else []
    gist = nodes.inline("", "", *words, classes=["api-gist"])
    unlink(gist)
    return gist


def _fold_entries(module: nodes.section) -> nodes.definition_list_item:
    """Fold a module's entries, each under its own anchor, and return its lines of the index."""
    names = nodes.paragraph()
    for entry in _entries(module):
        ids, entry[0]["ids"] = entry[0]["ids"], []
        name = entry[0]["fullname"]
        anchor = nodes.reference("", "#", refid=ids[0], classes=["headerlink"], reftitle=name)
        entry[0] += anchor
        title = summary("", "", nodes.literal("", name), nodes.Text(" "), _gist(entry))
        folded = fold("", title, ids=ids, classes=["api-entry"])
        module.replace(entry, folded)
        folded += entry
        names += [_link(ids[0], nodes.Text(name)), nodes.Text(" ")]
    term = nodes.term("", "", _link(module["ids"][0], nodes.Text(module[0].astext())))
    return nodes.definition_list_item("", term, nodes.definition("", names))


def _keep_old_addresses(module: nodes.section) -> None:
    """Links to the modules of ``networks`` may name them by their older address in ``deep``."""
    if module[0].astext().startswith("labsupport.networks."):
        for node in module.findall(nodes.Element):
            moved = [anchor for anchor in node["ids"] if re.search("labsupport.networks", anchor)]
            node["ids"] += [anchor.replace("networks", "deep", 1) for anchor in moved]


def _lay_out(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    if docname != PAGE or app.builder.format != "html":
        return
    page, *modules = doctree.findall(nodes.section)
    modules = [module for module in modules if module.parent is page]
    anchors = _anchors(modules)
    for module in modules:
        _link_names(module, anchors)
    index = nodes.definition_list("", *map(_fold_entries, modules), classes=["api-index"])
    page.insert(page.index(modules[0]), index)
    for module in modules:
        _keep_old_addresses(module)


def setup(app: Sphinx) -> None:
    app.connect("doctree-resolved", _lay_out)

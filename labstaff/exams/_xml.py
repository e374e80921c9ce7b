"""Build the exports' XML. ElementTree does all the escaping."""

from xml.etree.ElementTree import Element, indent, tostring

from labstaff.exams.questions import Proof


def node(tag: str, /, *content: Element | str, **attributes: str) -> Element:
    """An element with text or with children. ``continue_`` names the attribute ``continue``."""
    element = Element(tag, {name.rstrip("_"): value for name, value in attributes.items()})
    element.text = "".join(item for item in content if isinstance(item, str))
    element.extend(item for item in content if isinstance(item, Element))
    return element


def document(root: Element) -> bytes:
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, "unicode")}\n'.encode()


def for_marker(proof: Proof) -> list[str]:
    """The model answer and the scheme, as paragraphs of Markdown."""
    steps = [f"**{n:g} point{'s' * (n != 1)}.** {step}" for n, step in proof.scheme]
    return [proof.solution, *steps]

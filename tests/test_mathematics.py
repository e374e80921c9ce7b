"""Typesetting at build time, on a book of one page."""

import io

import pytest
from bs4 import BeautifulSoup
from sphinx.application import Sphinx
from sphinx.util.docutils import docutils_namespace


def build(folder, text, builder="html"):
    """The warnings, and what was written."""
    (folder / "index.rst").write_text(f"Title\n=====\n\n{text}\n", encoding="utf-8")
    settings, warnings = {"extensions": ["book._ext.mathematics"]}, io.StringIO()
    with docutils_namespace():
        out = folder / "out"
        Sphinx(folder, None, out, out / ".trees", builder, settings, None, warnings).build()
    (written,) = out.glob("index.html" if builder == "html" else "*.tex")
    return warnings.getvalue(), written.read_text(encoding="utf-8")


@pytest.mark.parametrize("tex", [r"\nosuchcommand", r"\frac{1}{2", "x^1^2"])
def test_a_bad_formula_is_a_warning_that_names_its_place(tmp_path, tex):
    warnings, _ = build(tmp_path, f":math:`{tex}`")
    assert "index.rst:4" in warnings and f"cannot typeset {tex}" in warnings


def test_a_formula_comes_with_mathml_its_glyphs_rules_and_its_comma(tmp_path):
    warnings, written = build(tmp_path, r"If :math:`\alpha < 1`, stop.")
    page = BeautifulSoup(written, "html.parser")
    assert warnings == ""
    assert page.select_one("span.math math").text == "α<1"
    assert page.select_one("span.math").text.endswith(",")
    assert page.select_one("span.math").next_sibling == " stop."
    assert ".mjx-c1D6FC" in page.select_one("style#formulas").text
    assert not page.select("script[src*=mathjax]")


def test_latex_gets_the_formula_as_it_was_written(tmp_path):
    _, written = build(tmp_path, r"If :math:`\alpha < 1`, stop.", "latex")
    assert r"If \(\alpha < 1\), stop." in written

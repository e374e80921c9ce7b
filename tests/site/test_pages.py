"""Every page as a reader gets it: in Chromium, from file://, with outside requests blocked."""

import re
from types import SimpleNamespace

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe

from labsupport.explorers._display import load
from tools import browser, things_to_try
from tools.myst import blocks
from tools.pages import course, find, pages
from tools.things_to_try import SHOWN

# A glyph is an empty element, drawn only if the page's style rules know its class.
UNDRAWN_GLYPHS = """() => {
  const glyphs = [...document.querySelectorAll("mjx-c[class]")];
  return [...new Map(glyphs.map((glyph) => [glyph.className, glyph]))]
    .filter(([, glyph]) => getComputedStyle(glyph, "::before").content === "none")
    .map(([name]) => name);
}"""

# axe takes a minute over a chapter's thousands of glyph boxes and code tokens. So formulas become
# plain text, and one token of each colour is kept in each kind of box. This spoils the page.
THIN_OUT = """() => {
  for (const box of document.querySelectorAll("mjx-container")) box.textContent = "x";
  const seen = new Set();
  for (const token of document.querySelectorAll(".highlight pre span")) {
    const kind = token.className + token.closest(".cell_input, .cell_output")?.className;
    if (seen.has(kind)) token.replaceWith(token.textContent);
    seen.add(kind);
  }
  document.body.normalize();
}"""

# Contrast is most of axe's remaining time. It is measured for three texts of each kind: those in
# like elements, in the same colour, size and weight, over the same stack of backgrounds.
SAMPLE_TEXTS = """() => {
  const counts = new Map();
  (function walk(node, behind) {
    const { color, fontSize, fontWeight, background, opacity } = getComputedStyle(node);
    const stack = `${behind} ${node.localName} ${background} ${opacity}`;
    const hasText = [...node.childNodes].some((child) => /\\p{L}|\\d/u.test(child.data ?? ""));
    const kind = [stack, node.getAttribute("class"), color, fontSize, fontWeight].join();
    if (hasText && node.checkVisibility()) counts.set(kind, (counts.get(kind) ?? 0) + 1);
    node.toggleAttribute("data-repeat", hasText && counts.get(kind) > 3);
    for (const child of node.children) walk(child, stack);
  })(document.body, "");
}"""

# A rule's impact is that of all its findings, so the minor and moderate rules need not run.
# And axe would parse the same few colours thousands of times.
SET_UP_AXE = """;axe.configure({rules: [
  { id: "color-contrast", selector: ":not([data-repeat])" },
  ...axe._audit.rules.filter(({ impact }) => impact === "minor" || impact === "moderate")
    .map(({ id }) => ({ id, enabled: false })),
]});
{
  const { Color } = axe.commons.color, { parseString } = Color.prototype, parsed = new Map();
  Object.defineProperty(Color.prototype, "parseString", { value(text) {
    if (!parsed.has(text)) parsed.set(text, parseString.call(new Color(), text));
    const { r, g, b, alpha } = parsed.get(text);
    return Object.assign(this, { r, g, b, alpha });
  } });
}"""
VIOLATIONS = "async (options) => (await axe.run(options)).violations"

# For each option of each quiz: whether its reply showed beforehand, and the replies after a click.
REPLIES = """quizzes => quizzes.map((quiz) => {
  const shows = (box) => box.checkVisibility({ visibilityProperty: true })
    && box.offsetWidth * box.offsetHeight > 0;
  return [...quiz.querySelectorAll(".quiz-option")].map((option) => {
    const early = shows(option.querySelector(".quiz-feedback"));
    option.querySelector("label").click();
    const replies = [...quiz.querySelectorAll(".quiz-feedback")].filter(shows);
    return [early, replies.map((reply) => reply.innerText)];
  });
})"""

# The readout and the panels in each of some states, which are reached one control at a time.
DRAWN = """(root, states) => states.map((positions) => {
  root.querySelectorAll("input, select").forEach((control, i) => {
    control.value = positions[i];
    control.dispatchEvent(new Event("input", { bubbles: true }));
  });
  const panels = [...root.querySelectorAll("svg")].map((svg) => ({
    frame: ["x", "y", "width", "height"].map((key) => +svg.querySelector("rect").getAttribute(key)),
    paths: [...svg.querySelectorAll("g > path")].map((path) => path.getAttribute("d")),
    edges: svg.querySelectorAll(".edge").length,
    hasNaN: svg.innerHTML.includes("NaN"),
  }));
  return [root.querySelector("output").textContent, panels];
})"""

# The most that lies between the top of the first control and the foot of the readout. Only the
# sentence and the first panel's legend vary in height, so one state of each such pair is tried.
TALLEST = """root => {
  const data = JSON.parse(root.querySelector("script").textContent), kinds = new Map();
  data.states.forEach(([sentence, panel], state) => {
    const labels = data.panels[panel].slice(4).map((mark) => data.texts[data.marks[mark][2]]);
    const legend = labels.map((label) => label.length);
    kinds.set(`${data.texts[sentence].length >> 2} ${legend}`, state);
  });
  const controls = [...root.querySelectorAll("input, select")];
  const box = (selector) => root.querySelector(selector).getBoundingClientRect();
  return Math.max(...[...kinds.values()].map((state) => {
    for (let i = controls.length - 1; i >= 0; i--) {
      controls[i].value = state % data.controls[i].length;
      state = Math.floor(state / data.controls[i].length);
    }
    root.dispatchEvent(new Event("input"));
    return Math.max(box("output").bottom, box("svg").bottom) - box("label").top;
  }));
}"""


@pytest.fixture(scope="module", params=[page.name for page in pages()])
def opened(request, chromium, site):
    source = find(request.param)
    with browser.visit(chromium, site / f"{source.docname}.html") as (page, faults):
        page.add_style_tag(content="* { transition: none !important }")
        roots = page.locator(".explorer").all()
        explorers = list(zip(map(load, SHOWN.findall(source.text)), roots, strict=True))
        yield SimpleNamespace(source=source, page=page, faults=faults, explorers=explorers)


def test_formulas_are_typeset(opened):
    page = opened.page
    assert page.locator(".math").count() == page.locator(".math > mjx-container").count()
    assert page.locator(".math").count() == page.locator(".math math").count()
    assert page.locator(".math [tabindex]").count() == 0
    assert page.evaluate(UNDRAWN_GLYPHS) == []
    prose = page.locator(".bd-article").evaluate("""article => {
      const copy = article.cloneNode(true);
      copy.querySelectorAll("pre, code, script, .math").forEach((node) => node.remove());
      return copy.textContent;
    }""")
    own = prose.replace(course().title, "")  # an instructor's title may hold any of these
    assert re.findall(r".{0,30}(?:\$|:::|\\[a-z]+\{).{0,30}", own) == []


def test_proofs_and_solutions_start_folded_and_open_on_a_click(opened):
    folds = opened.page.locator(".admonition.dropdown")
    shown = "folds => folds.map((fold) => fold.lastElementChild.checkVisibility())"
    count = opened.source.text.count(":class: dropdown") + opened.source.text.count("{try}")
    assert folds.evaluate_all(shown) == [False] * count
    handles = folds.element_handles()  # a locator would search the whole page at each use
    for clicked, fold in enumerate(handles, 1):
        fold.query_selector(".admonition-title").click(force=True)
        assert opened.page.evaluate(shown, handles) == [True] * clicked + [False] * (
            count - clicked
        )


def test_each_quiz_answer_gets_its_own_reply(opened):
    quizzes = opened.page.locator(".quiz").evaluate_all(REPLIES)
    assert len(quizzes) == opened.source.text.count("{quiz}")
    for options in quizzes:
        assert all(not early and len(shown) == 1 for early, shown in options), options
        replies = [reply for _, (reply,) in options]
        assert len(set(replies)) == len(replies)
        assert sum(reply.startswith("Right.") for reply in replies) == 1


def test_every_control_changes_the_figure_from_the_keyboard(opened):
    assert opened.explorers or opened.source.number is None
    for explorer, root in opened.explorers:
        controls = root.locator("input, select").all()
        for control, element in zip(explorer.controls, controls, strict=True):
            before = root.locator(".explorer-panels").inner_html()
            element.press("Home" if control._start else "End")
            assert root.locator(".explorer-panels").inner_html() != before, control.name
            browser.move(element, control._start)
            assert root.locator(".explorer-panels").inner_html() == before


def test_readouts_and_marks_equal_pythons_at_random_states(opened):
    rng = np.random.default_rng(0)
    for explorer, root in opened.explorers:
        assert root.locator("input, select").count() == len(explorer.controls)
        states = [[int(rng.integers(len(c.values))) for c in explorer.controls] for _ in range(4)]
        for positions, (readout, svgs) in zip(states, root.evaluate(DRAWN, states), strict=True):
            view = explorer._at(positions)
            assert readout == view.sentence
            for panel, svg in zip(view.panels, svgs, strict=True):
                assert not svg["hasNaN"]
                assert_marks_are_where_python_puts_them(panel, svg)


def assert_marks_are_where_python_puts_them(panel, svg):
    (left, top, width, height), paths = svg["frame"], svg["paths"]
    beyond = [at for mark in panel.marks for _, x, _ in mark._departures(panel) for at in x]
    assert svg["edges"] == len(beyond)
    for mark, path in zip(panel.marks, paths, strict=True):
        drawn = np.array(re.findall(r"[ML](-?[\d.]+) (-?[\d.]+)", path), float).reshape(-1, 2)
        across, up = panel.x._fraction(mark.x), panel.y._fraction(mark.y)
        wanted = np.c_[left + across * width, top + 1 + (1 - up) * (height - 2)]
        np.testing.assert_allclose(drawn, wanted[~np.isnan(across + up)], atol=0.5)


def test_show_me_sets_the_explorer_and_brings_it_into_view_with_the_question(opened):
    page, text = opened.page, opened.source.text
    things = [things_to_try.parse(text, b.options, b.body) for b in blocks(text) if b.name == "try"]
    buttons = page.locator(".try").get_by_role("button", name="Show me").element_handles()
    for number, (thing, button) in enumerate(zip(things, buttons, strict=True), 1):
        button.click()
        assert page.text_content(".explorer output") == thing.explorer._at(thing.shown).sentence
        assert page.inner_text(".explorer-question").startswith(f"Try {number}.")
        assert 0 < page.locator(".explorer").bounding_box()["y"] < 100


def test_on_a_phone_a_control_a_panel_and_the_readout_share_the_screen(opened):
    page = opened.page
    page.set_viewport_size({"width": 360, "height": 740})
    browser.settle(page)
    for _, root in opened.explorers:
        header = page.locator(".bd-header-article").bounding_box()["height"]
        assert header + root.evaluate(TALLEST) <= 740


def test_on_a_phone_nothing_overflows_and_what_scrolls_shows_it(opened):
    opened.page.set_viewport_size({"width": 360, "height": 740})
    browser.unfold(opened.page)
    assert opened.page.evaluate(browser.OVERFLOWS) == []
    assert opened.page.evaluate(browser.UNMARKED_SCROLLERS) == []


def test_axe_finds_nothing_serious_in_either_theme(opened):
    page = opened.page
    page.evaluate(THIN_OUT)
    page.set_viewport_size({"width": 1280, "height": 900})
    browser.unfold(page)
    colours = {"runOnly": ["color-contrast", "link-in-text-block"]}
    # Preloading fails from file://.
    quick, found = {"resultTypes": ["violations"], "selectors": False, "preload": False}, []
    page.evaluate(f"{Axe().axe_script}\n{SET_UP_AXE}")
    for theme, options in [("dark", colours), ("light", {})]:
        page.evaluate("theme => document.documentElement.dataset.theme = theme", theme)
        page.evaluate(SAMPLE_TEXTS)
        found += [
            (theme, violation["id"], node["html"][:150], node["failureSummary"][:250])
            for violation in page.evaluate(VIOLATIONS, options | quick)
            for node in violation["nodes"][:3]
            if node["impact"] in ("serious", "critical")
        ]
    assert not found, "\n".join(map(str, found))


def test_there_was_no_script_error_or_outside_request(opened):
    assert opened.faults == []

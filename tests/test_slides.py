"""The decks, in Chromium from ``file://`` with outside requests blocked, and as PowerPoint."""

import random
import re
from fractions import Fraction
from itertools import combinations
from types import SimpleNamespace

import pptx
import pytest
from PIL import Image

from tools import browser, executed, slides, things_to_try, typesetting
from tools.myst import blocks
from tools.pages import ROOT, find, pages, parts
from tools.slides import _outline, _powerpoint, _reveal, _runs, inspection
from tools.slides._chapter import Chapter
from tools.slides._pieces import Deck

PLACE = "() => [Reveal.getIndices().h, Reveal.getIndices().f ?? -1]"
GO_TO_EXPLORER = """number => {
  const explorer = document.querySelector(`[data-chapter="${number}"] .explorer`);
  Reveal.slide(Reveal.getSlides().indexOf(explorer.closest("section")), 0, -1);
}"""


@pytest.fixture(scope="module", autouse=True)
def engine():
    yield
    typesetting.close()


@pytest.fixture(scope="module", params=slides.PARTS)
def deck(request, site, chromium, tmp_path_factory):
    path = slides.build(request.param, tmp_path_factory.mktemp("slides"))
    assert path.name == f"part{request.param}.pptx"
    with browser.visit(chromium, path.with_suffix(".html"), height=720) as (page, faults):
        chapters = parts()[request.param][1]
        yield SimpleNamespace(path=path, page=page, faults=faults, chapters=chapters)


def test_every_slide_fits_its_sheet_in_large_type(deck):
    for chapter in deck.chapters:
        assert deck.page.locator(f'section[data-chapter="{chapter.number}"]').count() >= 15
    assert inspection.faults(deck.page) == []


def test_no_markup_shows_on_a_slide_or_in_its_notes(deck):
    text = deck.page.evaluate("""() => {
      const copy = document.querySelector(".slides").cloneNode(true);
      copy.querySelectorAll("pre, code, script, mjx-container").forEach((node) => node.remove());
      return copy.textContent;
    }""")
    assert re.findall(r".{0,30}(?:\$|:::|\*\*|\. \. \.|\\[a-z]+|\}`).{0,30}", text) == []


def test_keys_move_an_explorer_without_turning_the_slide_and_a_clicker_goes_on(deck):
    page = deck.page
    for chapter in deck.chapters:
        page.evaluate(GO_TO_EXPLORER, chapter.number)
        browser.settle(page)
        slider = page.locator("section.present input").first
        slider.press("Home")
        readout = page.locator("section.present output")
        before, (slide, step) = readout.text_content(), page.evaluate(PLACE)
        page.keyboard.press("ArrowRight")
        assert (slider.input_value(), page.evaluate(PLACE)) == ("1", [slide, step])
        assert readout.text_content() != before
        page.keyboard.press("PageDown")
        first = next(block for block in blocks(chapter.text) if block.name == "try")
        thing = things_to_try.parse(chapter.text, first.options, first.body)
        controls = page.locator("section.present :is(input, select)")
        assert tuple(controls.evaluate_all("all => all.map((one) => +one.value)")) == thing.shown
        assert page.evaluate(PLACE) == [slide, step + 1]


def test_there_was_no_script_error_or_outside_request(deck):
    assert deck.faults == []


def test_in_powerpoint_words_are_text_and_no_shape_leaves_its_slide_or_covers_another(deck):
    presentation = pptx.Presentation(deck.path)
    titles = [slide.shapes.title.text for slide in presentation.slides]
    starts = [place for place, title in enumerate(titles) if re.match(r"\d+\. ", title)]
    assert [int(titles[place].split(".")[0]) for place in starts] == [
        chapter.number for chapter in deck.chapters
    ]
    assert all(b - a >= 15 for a, b in zip(starts, [*starts[1:], len(titles)], strict=True))
    for title, slide in list(zip(titles, presentation.slides, strict=True))[1:]:
        assert "oMath" not in slide.element.xml and slide.notes_slide.notes_text_frame.text
        assert all(slide.element.xpath(".//p:pic//@descr"))
        assert not re.search(r"[$\\]|\*\*", "".join(slide.element.xpath(".//a:t/text()"))), title
        shapes = [shape for shape in slide.shapes if not shape.name.startswith("Rectangle")]
        boxes = [(s.left, s.top, s.left + s.width, s.top + s.height) for s in shapes]
        assert max(box[2] for box in boxes) <= presentation.slide_width, title
        assert max(box[3] for box in boxes) <= presentation.slide_height, title
        for a, b in combinations(boxes, 2):
            shared = min(min(a[2], b[2]) - max(a[0], b[0]), min(a[3], b[3]) - max(a[1], b[1]))
            assert shared < pptx.util.Pt(10), title


@pytest.fixture(scope="module")
def chapter(site):
    page = next(page for page in pages() if page.number)
    return Chapter(page, executed.cells(ROOT / "_build" / "executed", page))


def small_deck(folder, chapter, text, title="A course", **saving):
    (folder / "mine.md").write_text(text, **{"encoding": "utf-8"} | saving)
    deck = Deck(title, "Part", "Credit", [_outline.read(folder / "mine.md", chapter)])
    _reveal.save(deck, folder / "mine.html")
    _powerpoint.save(deck, folder / "mine.pptx")
    return folder / "mine.html"


QUESTION = "## Which?\n\nIs it $x^2$?\n\n. . .\n\nYes.\n\n:::{notes} 2\nWait for $y$.\n:::\n"


def test_an_answer_waits_for_its_step_and_each_slide_prints_on_one_page(
    tmp_path, chapter, chromium
):
    path = small_deck(tmp_path, chapter, QUESTION + "## Explore\n\n:::{explorer}\n:::\n")
    with browser.visit(chromium, path, height=720, query="#/2") as (page, faults):
        assert page.get_by_text("Yes.", exact=True).first.is_hidden()
        page.keyboard.press("ArrowRight")
        assert page.get_by_text("Yes.", exact=True).first.is_visible()
        with page.expect_popup() as opened:
            page.keyboard.press("s")
        notes = opened.value.locator(".speaker-controls-notes", has_text="(2 min) Wait for")
        assert notes.locator("math").bounding_box()["width"] > 5
        page.goto(path.as_uri() + "?print-pdf")
        page.wait_for_selector(".pdf-page")
        assert len(re.findall(rb"/Type /Page\b", page.pdf(prefer_css_page_size=True))) == 4
    assert faults == []
    shown = pptx.Presentation(path.with_suffix(".pptx")).slides
    assert ["Yes." in shown[number].element.xml for number in (2, 3)] == [False, True]


def test_the_inspection_finds_a_long_slide_a_wide_formula_and_small_type(
    tmp_path, chapter, chromium
):
    lists = "".join("## Lines\n\n" + "- A line\n" * n for n in (5, 17, 40))
    path = small_deck(tmp_path, chapter, f"{lists}## Wide\n\n$$\n{'x + ' * 60}y\n$$\n")
    with browser.visit(chromium, path, height=720) as (page, _):
        found = [re.sub(r" \(.*\)| of .*", "", fault) for fault in inspection.faults(page)]
    assert found == [
        "slide 4 needs text",
        *(f"slide {number} {fault}" for number in (5, 6) for fault in ("overflows", "needs text")),
    ]


def test_an_instructors_words_stay_text_and_their_picture_is_shown(tmp_path, chapter, chromium):
    Image.new("RGB", (40, 30)).save(tmp_path / "my plot.jpg")
    words = '</title><script>x</script> & "R&D" for $5 or $2'
    text = f"## {words}\n\n{words}\n\n![{words}](my plot.jpg)\n"
    with browser.visit(chromium, small_deck(tmp_path, chapter, text, words)) as (page, faults):
        assert page.title() == f"Part · {words}"
        assert page.text_content("section:last-child .words").strip() == words
        assert page.locator("img").evaluate("img => [img.alt, img.naturalWidth]") == [words, 40]
    assert faults == []
    assert pptx.Presentation(tmp_path / "mine.pptx").slides[2].shapes.title.text == words


def test_in_powerpoint_a_list_counts_on_past_a_formula(tmp_path, chapter):
    path = small_deck(tmp_path, chapter, "## Claims\n\n1. One\n\n   $$x$$\n2. Two\n3. Three\n")
    slide = pptx.Presentation(path.with_suffix(".pptx")).slides[2]
    assert slide.element.xpath(".//a:buAutoNum/@startAt") == ["1", "2", "3"]


def test_a_statement_is_the_books_own_without_the_line_breaks_for_phones(tmp_path, chapter):
    small_deck(tmp_path, chapter, ":::{statement} cor-vc-rademacher\n:::\n")
    shown = _outline.read(tmp_path / "mine.md", chapter).slides[0].pieces[0].source
    stated = next(b for b in blocks(find("07").text) if b.name == "prf:corollary")
    symbols = re.sub(r"\s|&|\\\\|\\(begin|end)\{aligned\}|\(eq-.*\)", "", stated.body)
    assert re.sub(r"\s|\\tag\{7.4\}", "", shown).endswith(symbols)
    assert shown.startswith(f"**Corollary 7.4 ({stated.argument}).**")


def test_a_lecture_saved_on_windows_gives_the_same_deck(tmp_path, chapter):
    text = f"---\nformat: 1\n---\nWhy?\n\n{QUESTION}"
    clean = small_deck(tmp_path, chapter, text).read_bytes()
    saved = small_deck(tmp_path, chapter, text, encoding="utf-8-sig", newline="\r\n")
    assert saved.read_bytes() == clean


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (":::{figure} no such words\n:::", "occurs in 0"),
        (":::{figure} e\n:::", r"exactly one cell .* occurs in \d"),
        (":::{statement} thm-absent\n:::", "no 'thm-absent'"),
        (":::{statement} ch-rademacher\n:::", "labels a section"),
        ("{eq}`eq-absent`", "no 'eq-absent'"),
        (":::{quiz} 9\n:::", "from 1 to 3"),
        (":::{figures}\n:::", "not one of notes, figure"),
        (":::{explorer}\n\n## Next", "close it with"),
        (":::{notes} soon\nSay it.\n:::", "minutes"),
        (":::{notes} 2\nSay it.\n\n## Next\n\nWords.", "close it with"),
        (r"$\fract12$", "cannot typeset"),
        ("![A plot.](absent.png)", "absent.png"),
        ("![A plot.](plot.svg)", "PNG or JPEG"),
    ],
)
def test_a_faulty_lecture_is_refused_with_its_slide_and_the_cause(tmp_path, chapter, text, cause):
    with pytest.raises(ValueError, match=f"mine.md, slide 'Here': .*{cause}"):
        small_deck(tmp_path, chapter, f"## Before\n\n## Here\n\n{text}\n")


def test_a_lecture_of_a_later_format_is_refused(tmp_path, chapter):
    with pytest.raises(ValueError, match="format 2"):
        small_deck(tmp_path, chapter, "---\nformat: 2\n---\n")


def written(tex):
    runs = _runs.formula(tex, _runs.PLAIN)
    text = "".join({-1: "_{%s}", 0: "%s", 1: "^{%s}"}[run.shift] % run.text for run in runs)
    return re.sub(r"\s", "", text)


@pytest.mark.parametrize(
    ("tex", "text"),
    [
        (r"x_i^2", "x_{i}^{2}"),
        (r"\hat R_S(h)", "R\u0302_{S}(h)"),
        (r"\mathcal H \subset \mathbb R^p", "ℋ⊂ℝ^{p}"),
        (r"\frac{a + b}{2n}", "(a+b)/(2n)"),
        (r"\frac1n \sum_i x", "(1/n)∑_{i}x"),
        (r"\sqrt{2 \ln M}/r", "√(2lnM)/r"),
        (r"\hat h^*_k", "ĥ*_{k}"),
        (r"e^{d_j}", "e^{d}^{_}^{j}"),
        (r"e^{s^2}", "e^{s}^{²}"),
        (r"\binom nk", "(nchoosek)"),
        (r"\lVert w \rVert \ne 0", "‖w‖≠0"),
    ],
)
def test_a_formula_within_a_line_is_written_as_one_would_type_it(tex, text):
    assert written(tex) == text


def test_fractions_written_on_one_line_keep_their_value():
    rng = random.Random(0)

    def term(depth):
        if depth == 0 or rng.random() < 0.2:
            return str(number := rng.randint(2, 30)), Fraction(number)
        (a, x), (b, y) = term(depth - 1), term(depth - 1)
        forms = [(rf"\frac{{{a}}}{{{b}}}", x / y), (f"{a} + {b}", x + y)]
        forms += [(rf"({a}) \times ({b})", x * y), (rf"7 / \tfrac{{{a}}}{{{b}}}", 7 * y / x)]
        return rng.choice([*forms, (rf"\frac{{{a}}}{{{b}}} ({a})", x * x / y)])

    for _ in range(150):
        tex, value = term(3)
        typed = re.sub(r"(?<=[\d)])\(", "*(", written(tex).replace("×", "*"))
        assert eval(typed) == pytest.approx(value), (tex, typed)

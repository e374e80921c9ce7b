"""An exam as Moodle XML, for the importer in Moodle's question/format/xml/format.php."""

from html import escape
from typing import Any
from xml.etree.ElementTree import Element

from markdown_it import MarkdownIt

from labstaff.exams._xml import document, for_marker, node
from labstaff.exams.exam import Exam
from labstaff.exams.questions import Calculation, Concept, Drawn, Proof
from labstaff.pages.prose import reader


def _renderer() -> MarkdownIt:
    r"""Formulas stay LaTeX, between the \( \) and \[ \] that Moodle's MathJax filter looks for."""

    def rule(form: str) -> Any:
        return lambda _, tokens, i, *rest: form.format(escape(tokens[i].content.strip(), False))

    markdown = reader()
    markdown.add_render_rule("math_inline", rule(r"\({}\)"))
    markdown.add_render_rule("math_inline_double", rule(r"\[{}\]"))
    markdown.add_render_rule("math_block", rule(r"<p>\[{}\]</p>"))
    return markdown


_MARKDOWN = _renderer()


def _html(tag: str, *texts: str, **attributes: str) -> Element:
    page = "".join(map(_MARKDOWN.render, texts)).strip()
    return node(tag, node("text", page), format="html", **attributes)


def _numerical(drawn: Calculation) -> list[Element]:
    answers = [(drawn.key, "", "100"), *((*mistake, "0") for mistake in drawn.mistakes())]
    return [
        _html("generalfeedback", drawn.solution),
        *(
            node(
                "answer",
                node("text", f"{value:f}"),
                _html("feedback", feedback),
                node("tolerance", f"{drawn.margin:f}"),
                fraction=fraction,
            )
            for value, feedback, fraction in answers
        ),
    ]


def _multichoice(drawn: Concept) -> list[Element]:
    parts = [node("single", "true"), node("shuffleanswers", "true"), node("answernumbering", "abc")]
    for name, (text, reason) in drawn.choices.items():
        parts.append(_html("answer", text, fraction="100" if name == drawn.answer else "0"))
        parts[-1].append(_html("feedback", reason))
    return [_html("generalfeedback", drawn.choices[drawn.answer][1]), *parts]


def _essay(drawn: Proof) -> list[Element]:
    return [
        _html("generalfeedback", drawn.solution),
        node("responseformat", "editor"),
        node("responserequired", "0"),  # a photo of handwriting will do
        node("responsefieldlines", "15"),
        node("attachments", "3"),
        node("attachmentsrequired", "0"),
        _html("graderinfo", *for_marker(drawn)),
    ]


_TYPES: dict[str, tuple[str, Any]] = {
    "calculation": ("numerical", _numerical),
    "concept": ("multichoice", _multichoice),
    "proof": ("essay", _essay),
}


def _question(label: str, drawn: Drawn) -> Element:
    name, parts = _TYPES[drawn.kind]
    return node(
        "question",
        node("name", node("text", label)),
        _html("questiontext", drawn.prompt),
        node("defaultgrade", f"{drawn.points:g}"),
        *parts(drawn),
        type=name,
    )


def _category(*names: str) -> Element:
    """A slash in a name is doubled, and kept apart from the slashes between names."""
    escaped = [f"{' ' * name.startswith('/')}{name.replace('/', '//')}" for name in names]
    path = "/".join(["$course$", "top", *escaped])
    return node("question", node("category", node("text", path)), type="category")


def export(exam: Exam) -> bytes:
    name = f"{exam.title} ({exam.code})"  # so that another exam's questions do not join these
    quiz = node("quiz", _category(name))
    for group, versions in exam.groups().items():
        if len(versions) > 1:
            quiz.append(_category(name, group))
        quiz.extend(_question(label, drawn) for label, drawn in versions.items())
    return document(quiz)

"""An exam as a QTI 1.2 package, in the dialect that Canvas itself exports."""

import io
import zipfile
from xml.etree.ElementTree import Element

from labstaff.exams._xml import document, for_marker, node
from labstaff.exams.chance import digest
from labstaff.exams.exam import Exam
from labstaff.exams.questions import Calculation, Concept, Drawn, Proof
from labstaff.pages.prose import prose

_TYPES = {
    "calculation": "numerical_question",
    "concept": "multiple_choice_question",
    "proof": "essay_question",
}


def _ident(exam: Exam, *place: str) -> str:
    """Canvas takes two imports with one identifier for the same thing."""
    return "g" + digest(exam.title, exam.code, *place)[:32]


def _material(*texts: str) -> Element:
    page = "".join(map(prose, texts)).strip()
    return node("material", node("mattext", f"<div>{page}</div>", texttype="text/html"))


def _compare(test: str, value: str) -> Element:
    return node(test, value, respident="response1")


def _condition(test: Element, *effects: Element, go_on: str = "No") -> Element:
    return node("respcondition", node("conditionvar", test), *effects, continue_=go_on)


def _full_marks(test: Element) -> Element:
    return _condition(test, node("setvar", "100", action="Set", varname="SCORE"))


def _feedback(test: Element, ident: str, *texts: str) -> list[Element]:
    show = node("displayfeedback", feedbacktype="Response", linkrefid=ident)
    body = node("itemfeedback", node("flow_mat", _material(*texts)), ident=ident)
    return [_condition(test, show, go_on="Yes"), body]


def _box(**attributes: str) -> Element:
    box = node("render_fib", node("response_label", ident="answer1"), **attributes)
    return node("response_str", box, ident="response1", rcardinality="Single")


def _numerical(drawn: Calculation) -> list[Element]:
    """Canvas gives full marks for every value that has a condition, so wrong ones get none."""
    key, margin = drawn.key, drawn.margin
    ends = _compare("vargte", f"{key - margin:f}"), _compare("varlte", f"{key + margin:f}")
    mistakes = [f"**If you found {value:f}:** {feedback}" for value, feedback in drawn.mistakes()]
    return [
        _box(fibtype="Decimal"),
        *_feedback(node("other"), "general_fb", drawn.solution, *mistakes),
        _full_marks(node("or", _compare("varequal", f"{key:f}"), node("and", *ends))),
    ]


def _choice(drawn: Concept) -> list[Element]:
    idents = {name: str(number) for number, name in enumerate(drawn.choices, 1001)}
    labels, parts = node("render_choice"), []
    for name, (text, reason) in drawn.choices.items():
        labels.append(node("response_label", _material(text), ident=idents[name]))
        parts += _feedback(_compare("varequal", idents[name]), f"{idents[name]}_fb", reason)
    return [
        node("response_lid", labels, ident="response1", rcardinality="Single"),
        *parts,
        _full_marks(_compare("varequal", idents[drawn.answer])),
    ]


def _essay(drawn: Proof) -> list[Element]:
    feedback = _feedback(node("other"), "general_fb", *for_marker(drawn))
    return [_box(), *feedback, _condition(node("other"))]


def _metadata(**fields: str) -> Element:
    entries = (
        node("qtimetadatafield", node("fieldlabel", label), node("fieldentry", entry))
        for label, entry in fields.items()
    )
    return node("qtimetadata", *entries)


def _item(exam: Exam, label: str, drawn: Drawn) -> Element:
    if isinstance(drawn, Calculation):
        response, *parts = _numerical(drawn)
    elif isinstance(drawn, Concept):
        response, *parts = _choice(drawn)
    else:
        assert isinstance(drawn, Proof)
        response, *parts = _essay(drawn)
    score = node("decvar", maxvalue="100", minvalue="0", varname="SCORE", vartype="Decimal")
    conditions = (part for part in parts if part.tag == "respcondition")
    metadata = _metadata(question_type=_TYPES[drawn.kind], points_possible=f"{drawn.points:g}")
    return node(
        "item",
        node("itemmetadata", metadata),
        node("presentation", _material(drawn.prompt), response),
        node("resprocessing", node("outcomes", score), *conditions),
        *(part for part in parts if part.tag == "itemfeedback"),
        ident=_ident(exam, "item", label),
        title=label,
    )


def _assessment(exam: Exam) -> Element:
    section = node("section", ident="root_section")
    for group, versions in exam.groups().items():
        items = [_item(exam, label, drawn) for label, drawn in versions.items()]
        if len(items) > 1:  # a question group, from which each student gets one
            points = node("points_per_item", f"{next(iter(versions.values())).points:g}")
            rule = node("selection_number", "1"), node("selection_extension", points)
            ordering = node("selection_ordering", node("selection", *rule))
            items = [node("section", ordering, *items, ident=_ident(exam, group), title=group)]
        section.extend(items)
    quiz = node(
        "assessment", _metadata(cc_maxattempts="1"), section, ident=_ident(exam), title=exam.title
    )
    return node("questestinterop", quiz, xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2")


def _settings(exam: Exam) -> Element:
    """Unpublished, and with results hidden: by default Canvas shows the key to whoever is done."""
    settings = {
        "title": exam.title,
        "quiz_type": "assignment",
        "points_possible": f"{exam.papers[0].points:g}",
        "allowed_attempts": "1",
        "shuffle_answers": "true",
        "hide_results": "always",
        "show_correct_answers": "false",
        "available": "false",
    }
    children = (node(name, value) for name, value in settings.items())
    namespace = "http://canvas.instructure.com/xsd/cccv1p0"
    return node("quiz", *children, identifier=_ident(exam), xmlns=namespace)


def _manifest(exam: Exam, questions: str, settings: str) -> Element:
    link = node("dependency", identifierref=_ident(exam, "settings"))
    resources = [
        node("resource", node("file", href=questions), link, identifier=_ident(exam)),
        node("resource", node("file", href=settings), identifier=_ident(exam, "settings")),
    ]
    resources[0].set("type", "imsqti_xmlv1p2")
    resources[1].set("type", "associatedcontent/imscc_xmlv1p1/learning-application-resource")
    resources[1].set("href", settings)
    return node(
        "manifest",
        node("metadata", node("schema", "IMS Content"), node("schemaversion", "1.1.3")),
        node("organizations"),
        node("resources", *resources),
        identifier=_ident(exam, "manifest"),
        xmlns="http://www.imsglobal.org/xsd/imscp_v1p1",
    )


def export(exam: Exam) -> bytes:
    """Not compressed, and with a fixed date and system, so that the bytes never vary."""
    ident, packed = _ident(exam), io.BytesIO()
    questions, settings = f"{ident}/{ident}.xml", f"{ident}/assessment_meta.xml"
    roots = {
        "imsmanifest.xml": _manifest(exam, questions, settings),
        questions: _assessment(exam),
        settings: _settings(exam),
    }
    with zipfile.ZipFile(packed, "w") as archive:
        for name, root in roots.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system, entry.external_attr = 3, 0o100644 << 16
            archive.writestr(entry, document(root))
    return packed.getvalue()

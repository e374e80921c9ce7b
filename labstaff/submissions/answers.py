"""Find the written answers in a notebook, with the photos and code that belong to them."""

import hashlib
import json
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote

from labstaff.assignments.handout import LAST_CELL, PLACEHOLDER
from labstaff.assignments.master import Master
from labstaff.submissions.notebook import PICTURE_TYPES, Cell
from labsupport._files import write_file
from labsupport.coursework.staff import FORMAT

_MARKER = re.compile(r"^[\s*#_]*Your answer \((\w+)\):?(?:\*\*|__)?:?", re.M)
_PICTURE = re.compile(
    r"""!\[[^\[\]]*\]\(<?([^()<>"]+(?:\(\d+\)[^()<>"]*)?)>?(?:"[^"]*")?\)"""
    r"""|<img\s[^<>]*?src=["']([^"']+)["'][^<>]*>"""
)
_DATA_URL = re.compile(rf"data:({'|'.join(PICTURE_TYPES)});base64,[A-Za-z0-9+/=]+")


@dataclass
class Answer:
    """Blocks in order, each a kind and its content: text, code, or a picture's data URL."""

    blocks: list[tuple[str, str]] = field(default_factory=list)

    @property
    def text(self) -> str:
        """The answer for a spreadsheet's cell."""
        return "\n\n".join(content for _, content in self.without_pictures().blocks)

    def without_pictures(self) -> "Answer":
        return Answer([("text", "[picture]") if b[0] == "picture" else b for b in self.blocks])

    def add(self, kind: str, content: str) -> None:
        if kind == "picture" and not _DATA_URL.fullmatch(content):
            kind, content = "text", "(A picture here is damaged or of an unknown kind.)"
        if content.strip() and (block := (kind, content.strip())) not in self.blocks:
            self.blocks.append(block)

    def add_markdown(self, text: str, cell: Cell, beside: Callable[[str], str]) -> None:
        """A picture that is neither in the notebook nor beside it stays as it was typed."""
        start = 0
        for found in _PICTURE.finditer(text):
            source = (found[1] or found[2]).strip()
            name = unquote(source.removeprefix("attachment:"))
            url = source if source.startswith("data:") else cell.pictures.get(name) or beside(name)
            if url:
                self.add("text", text[start : found.start()])
                self.add("picture", url)
                start = found.end()
        self.add("text", text[start:])


def store(answer: Answer, records: Path) -> str:
    """Keep an answer in the records, under the digest that is returned."""
    digest = hashlib.sha256(json.dumps(answer.blocks).encode()).hexdigest()[:16]
    if not (path := records / f"answer-{digest}.json").exists():
        write_file(path, json.dumps({"format": FORMAT, "blocks": answer.blocks}))
    return digest


def stored(digest: str, records: Path) -> Answer:
    """An answer from the records; an empty one for no digest."""
    if not digest:
        return Answer()
    try:
        blocks = json.loads((records / f"answer-{digest}.json").read_bytes())["blocks"]
    except (OSError, ValueError):
        return Answer([("text", "(The records have lost this answer. Grade its file again.)")])
    return Answer([(kind, content) for kind, content in blocks])


def written_answers(
    master: Master, cells: list[Cell], beside: Callable[[str], str] = lambda name: ""
) -> dict[str, Answer]:
    """What follows each question's marker (or else its text), up to the handout's next cell.

    ``beside`` gives the data URL of a picture that was handed in as a file of its own.
    """

    def opening(text: str) -> str:
        return " ".join(text.split())[:80]

    handout = {opening(text) for role, text in master.cells if role in ("text", "given", "cell")}
    headings = {text.partition("\n")[0] for _, text in master.cells if text.startswith("## ")}
    prompts = {" ".join(q.prompt.split()): name for name, q in master.questions.items()}
    answers = {name: Answer() for name in master.questions}
    current = None
    for cell in cells:
        text, squeezed, is_code = cell.source, " ".join(cell.source.split()), cell.is_code
        asked = next((name for p, name in prompts.items() if p and squeezed.startswith(p)), None)
        if (marker := _MARKER.search(text)) and marker[1] in answers:
            current, text, is_code = marker[1], text[marker.end() :], False
        elif asked:  # perhaps with the answer typed below the question
            words = len(master.questions[asked].prompt.split())
            current, text, is_code = asked, "".join(text.split(maxsplit=words)[words:]), False
        elif opening(text) in handout or text.partition("\n")[0] in headings:
            current = None
        if current is None:
            continue
        if not is_code:
            answers[current].add_markdown(text.replace(PLACEHOLDER, ""), cell, beside)
        elif not text.startswith("labsupport.check("):
            answers[current].add("code", text.replace(LAST_CELL, ""))
        for url in cell.pictures.values():
            answers[current].add("picture", url)
    return answers

"""Write the pages that lie beside a gradebook."""

from labstaff.marks.gradebook import Gradebook
from labstaff.pages.feedback import answer_of, feedback
from labstaff.pages.render import render
from labstaff.pages.summary import Summary, summarize
from labstaff.tables import file_name
from labsupport._files import write_file


def write_pages(book: Gradebook, reused: int = 0) -> Summary:
    """Feedback, the written answers and the summary, which is also returned."""
    master, outputs = book.master, book.outputs
    records = [record for record in book.ledger.records.values() if record.finding.file]
    for record in book.ledger.records.values():
        *former, page = (
            outputs.beside("feedback") / f"{file_name(student)}.html"
            for student in (*record.former_ids, record.student.id)
        )
        for outdated in former if record.finding.file else [*former, page]:
            outdated.unlink(missing_ok=True)
        if record.finding.file:
            write_file(page, feedback(book, record))
    # Photos are left to the marking page: those of a whole class would make this one huge.
    answers = {
        name: [(r.student.id, answer_of(book, r, name).without_pictures()) for r in records]
        for name in master.questions
    }
    title = f"{master.name}: written answers (for staff only)"
    page_text = render("written.html", title=title, questions=master.questions, answers=answers)
    write_file(outputs.beside("written.html"), page_text)
    summary = summarize(book, reused)
    page_text = render("summary.html", title=f"{master.name}: the class", summary=summary)
    write_file(outputs.beside("summary.html"), page_text)
    return summary

"""Table 1 of Zhang et al. (2017), and our runs beside it."""

from collections.abc import Iterable
from dataclasses import dataclass
from html import escape
from typing import NamedTuple

from labsupport.deep._records import Record

PARAMETERS = {
    "inception": 1_649_402,
    "inception-no-bn": 1_649_402,
    "alexnet": 1_387_786,
    "mlp-3x512": 1_735_178,
    "mlp-1x512": 1_209_866,
}
CONDITIONS = ("crop + decay", "crop", "decay", "neither", "random labels")
# Train and test accuracy. A model with three rows has the last three conditions.
_PERCENT: dict[str, list[tuple[float, float]]] = {
    "inception": [(100, 89.05), (100, 89.31), (100, 86.03), (100, 85.75), (100, 9.78)],
    "inception-no-bn": [(100, 83.00), (100, 82.00), (100, 10.12)],
    "alexnet": [(99.90, 81.22), (99.82, 79.66), (100, 77.36), (100, 76.07), (99.82, 9.86)],
    "mlp-3x512": [(100, 53.35), (100, 52.39), (100, 10.48)],
    "mlp-1x512": [(99.80, 50.39), (100, 50.51), (99.34, 10.61)],
}


class PaperRow(NamedTuple):
    """One published result, with accuracies as fractions. `paper_table` lists them."""

    model: str
    condition: str
    parameters: int
    train_accuracy: float
    test_accuracy: float


def paper_table() -> list[PaperRow]:
    """The 19 rows of Table 1 of Zhang et al. (2017): CIFAR-10, n = 50,000, as fractions.

    A row's ``condition`` is ``"random labels"``, or says whether random crops and weight decay
    were used on true labels: ``"crop + decay"``, ``"crop"``, ``"decay"`` or ``"neither"``.

    Returns
    -------
    list of PaperRow
        In the paper's order.

    Examples
    --------
    >>> row = paper_table()[-1]
    >>> row.model, row.condition, row.train_accuracy, row.test_accuracy
    ('mlp-1x512', 'random labels', 0.9934, 0.1061)
    """
    return [
        PaperRow(model, condition, PARAMETERS[model], round(train / 100, 4), round(test / 100, 4))
        for model, rows in _PERCENT.items()
        for condition, (train, test) in zip(CONDITIONS[-len(rows) :], rows, strict=True)
    ]


@dataclass(frozen=True, repr=False)
class Table:
    """Rows of text under a header, with a caption. It prints in a terminal or a notebook."""

    header: tuple[str, ...]
    rows: list[tuple[str, ...]]
    caption: str

    def __repr__(self) -> str:
        lines = [self.header, *self.rows]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        text = ["  ".join(map(str.ljust, line, widths)).rstrip() for line in lines]
        return "\n".join([*text, self.caption])

    def _repr_html_(self) -> str:
        def row(cells: tuple[str, ...], tag: str) -> str:
            style = "padding:0.15em 0.45em;text-align:left;border-bottom:1px solid #8884"
            inner = (f'<{tag} style="{style}">{escape(cell)}</{tag}>' for cell in cells)
            return f"<tr>{''.join(inner)}</tr>"

        body = "".join(row(cells, "td") for cells in self.rows)
        return (
            '<div style="overflow-x:auto" tabindex="0"><table style="font-size:0.85em">'
            f"<thead>{row(self.header, 'th')}</thead><tbody>{body}</tbody></table></div>"
            f'<p style="font-size:0.85em;margin-top:0.5em">{escape(self.caption)}</p>'
        )


def compare_with_paper(records: Iterable[Record], *, all_rows: bool = False) -> Table:
    """Set runs beside the rows of the paper's Table 1 that have their model and condition.

    Runs that match no row are left out, and so are rows with no run unless ``all_rows``. The
    gap in test accuracy is given only for runs on all of CIFAR-10, unfiltered.

    Returns
    -------
    Table
        One row for each run that matches. Its gap is ours minus the paper's, in points.

    See Also
    --------
    paper_table : The published numbers.
    recorded_runs : Runs to compare, with no training.
    """
    records = list(records)
    rows: list[tuple[str, ...]] = []
    machines: dict[str, None] = {}
    for paper in paper_table():
        start = (paper.model, paper.condition, _percent(paper))
        ours = [r for r in records if (r.settings.model, _condition(r)) == paper[:2]]
        for record in ours:
            s = record.settings
            gap = f"{100 * (record.test_accuracy - paper.test_accuracy):+.2f}".replace("-", "−")
            comparable = (s.data, s.n, s.high_pass) == ("cifar10", 50_000, False)
            sample = f"{s.data}{' (high pass)' * s.high_pass}, {s.n:,}"
            rows.append((*start, _percent(record), gap if comparable else "", sample))
            machines[record.machine] = None
        if all_rows and not ours:
            rows.append((*start, "not run", "", ""))
    caption = "Train / test accuracy in percent. Paper: Zhang et al. (2017), cifar10, n = 50,000."
    if machines:
        caption += f" Ours: {'; '.join(machines)}."
    return Table(("model", "condition", "paper", "ours", "test gap", "data, n"), rows, caption)


def _percent(row: PaperRow | Record) -> str:
    return f"{100 * row.train_accuracy:.2f} / {100 * row.test_accuracy:.2f}"


def _condition(record: Record) -> str | None:
    s = record.settings
    if s.corruption or s.binary or s.dropout or s.early_stopping:
        return None
    condition = " + ".join(["crop"] * s.augment + ["decay"] * bool(s.weight_decay)) or "neither"
    if s.variant == "random-labels" and condition == "neither":
        return "random labels"
    return condition if s.variant == "true-labels" else None

"""A check-up for a scikit-learn classifier or regressor, on data whose truth is unknown.

==========================================  ====================  =============
Question                                    Function              Rows
==========================================  ====================  =============
What in the table needs mending?            `inspect_table`       all
Which rows are kept for the test?           `set_aside`           all
Which value of a setting is best?           `validation_curve`    training
Would more data help?                       `learning_curve`      training
How much of the error is variance?          `bias_variance`       training
How well does it fit shuffled targets?      `randomization_test`  training
What risk can be guaranteed?                `certify`             test, once
Is model A better than model B?             `compare`             test, once
==========================================  ====================  =============

Each result prints as a few sentences that also say what it cannot show, and most have a ``plot``.
`report` puts them on one page.

A classifier may have any labels, and a regressor has one target. A pandas or Polars table reaches
the estimator as it is, so a pipeline may select, impute and encode its columns; if it fails to,
the error names the column. Rows are matched by position. Your estimator and your data are never
changed.

If several rows come from one patient, say so with ``groups``: the patient is then the unit that is
split, shuffled and counted. If the rows run in time, say so with ``times``: every split then goes
forward, and nothing is guaranteed.
"""

from labsupport.diagnostics._baseline import Baseline
from labsupport.diagnostics._bias_variance import ErrorSplit, bias_variance
from labsupport.diagnostics._certificate import ClassErrors, HoldoutCertificate, certify
from labsupport.diagnostics._compare import Comparison, compare
from labsupport.diagnostics._curve import ValidationCurve, validation_curve
from labsupport.diagnostics._learning import LearningCurve, learning_curve
from labsupport.diagnostics._page import Report, report
from labsupport.diagnostics._randomization import Randomization, randomization_test
from labsupport.diagnostics._set_aside import Part, set_aside
from labsupport.diagnostics._table import Inspection, inspect_table

__all__ = [
    "Baseline",
    "ClassErrors",
    "Comparison",
    "ErrorSplit",
    "HoldoutCertificate",
    "Inspection",
    "LearningCurve",
    "Part",
    "Randomization",
    "Report",
    "ValidationCurve",
    "bias_variance",
    "certify",
    "compare",
    "inspect_table",
    "learning_curve",
    "randomization_test",
    "report",
    "set_aside",
    "validation_curve",
]

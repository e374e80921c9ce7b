"""Exams, drawn from a bank of questions. A file of the bank imports these names."""

from labstaff.exams.questions import Calculation, Concept, Proof, question

__all__ = ["Calculation", "Concept", "Proof", "question"]

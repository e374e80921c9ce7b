"""What an assignment's notebook calls. The staff's tools are in the package ``labstaff``."""

from labsupport.coursework._check import check
from labsupport.coursework._numbers import own_numbers

__all__ = ["check", "own_numbers"]

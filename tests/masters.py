"""Where the tests find the masters. ``pytest --masters=DIR`` sets this before any test is read."""

from tools.masters import DEFAULT

MASTERS = DEFAULT

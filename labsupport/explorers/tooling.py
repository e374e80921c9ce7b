"""All that ``tools/`` and ``benchmarks/`` may import from here, beyond what a notebook does.

It is not part of the released interface.
"""

from labsupport.explorers._display import load
from labsupport.explorers._widgets import widget

__all__ = ["load", "widget"]

"""Run submitted notebooks within limits, and judge their answers."""

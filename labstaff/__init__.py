"""The staff's tools of *Why Models Generalize*. Use them through the ``labsupport`` command."""

__all__: list[str] = []

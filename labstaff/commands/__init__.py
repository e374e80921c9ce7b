"""One module for each subcommand. They load their tools only when they run, to keep help quick."""

NAMES = ("assign", "grade", "mark", "settle", "export", "total", "export-otter", "exam")

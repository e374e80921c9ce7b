"""What the grader found, what people decided, and the sheets that show both."""

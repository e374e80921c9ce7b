"""Masters, and what is made from them: handouts, self-tests and Otter autograders."""

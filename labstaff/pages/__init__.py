"""The pages that students and staff read."""

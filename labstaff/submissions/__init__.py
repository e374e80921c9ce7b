"""What comes back from a class: rosters, files, and whose each one is."""

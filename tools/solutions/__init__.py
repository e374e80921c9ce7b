"""The staff's solutions to the exercises that the book leaves unsolved."""

"""A grid of runs, and the table that it makes."""

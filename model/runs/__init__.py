"""A run, its history, undo, and its saved form."""

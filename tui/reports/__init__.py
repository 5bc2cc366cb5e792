"""Runs and trials in words and as JSON, for the commands and the screen alike."""

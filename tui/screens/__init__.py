"""The main screen, and a modal screen for each dialog."""

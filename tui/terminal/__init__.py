"""Real terminals, and all that leans on Textual's internals. Nothing here knows of perceptrons."""

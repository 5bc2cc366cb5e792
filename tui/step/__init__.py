"""One step's arithmetic, written out as lines of text. Nothing here imports Textual."""

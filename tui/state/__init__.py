"""What the app knows, and how it changes. Nothing here imports Textual."""

"""The command line and the commands. Nothing here imports Textual."""

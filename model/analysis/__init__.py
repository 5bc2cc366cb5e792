"""What can be worked out about a problem or a run."""

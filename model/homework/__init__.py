"""Setting problems, and marking the tables that are handed in."""

"""Lessons, and the goals that a learner meets in them."""

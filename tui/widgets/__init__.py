"""A widget for each pane, and the few that they are made of."""

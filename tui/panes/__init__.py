"""The panes: each draws one side of the run, and none changes it."""

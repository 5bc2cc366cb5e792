"""The dialogs: each takes keys and draws itself over the panes."""

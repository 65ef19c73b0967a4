"""Pictures, films and handouts, drawn by the same plots as the window."""

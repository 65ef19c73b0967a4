"""Pictures and films, drawn by the same plots as the window."""

"""The loss landscape and the paths across it."""

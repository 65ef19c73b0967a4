"""Giving a lesson: the presses of a clicker, and the full screen."""

"""Scenes, lessons and users' tables. No Qt."""

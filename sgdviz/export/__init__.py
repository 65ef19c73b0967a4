"""Pictures, films and numbers of a scene. The way in is `formats.export`."""

"""The main window: controls, the worker thread, playback, keys and presenting."""

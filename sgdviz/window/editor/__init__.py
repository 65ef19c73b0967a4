"""The lesson editor beside the stage. It is imported and built when it is first opened."""

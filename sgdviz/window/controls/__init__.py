"""The widgets that make new scenes and move the playhead."""

"""What the side views show, computed without Qt."""

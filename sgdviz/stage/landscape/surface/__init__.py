"""The landscape in three dimensions: a block whose top is the cost. NumPy and QPainter draw it."""

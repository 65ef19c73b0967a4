"""A race as code to take home: a NumPy script, and lines of Keras and PyTorch."""

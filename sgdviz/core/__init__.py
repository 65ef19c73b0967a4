"""The maths, in NumPy only: data, models, batches, optimizers, training, noise and many runs."""

"""The figures of the Fit view: the data, each run's predictions and batch, and one update worked out."""

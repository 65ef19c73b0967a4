"""The figures of the Fit view: the data, the current batches, and one update worked out."""

"""How the take-home script draws its batches."""

# By sampling: the function's name, and its text.
BATCHES = {
    "all": (
        "every_record",
        """def every_record():
    while True:
        yield np.arange(n)""",
    ),
    "shuffle": (
        "shuffled",
        """def shuffled(size):
    rng = np.random.default_rng(SEED)
    while True:
        order = rng.permutation(n)  # a new order for each epoch
        for first in range(0, n, size):
            yield order[first : first + size]""",
    ),
    "replace": (
        "with_replacement",
        """def with_replacement(size):
    rng = np.random.default_rng(SEED)
    while True:
        yield rng.integers(0, n, size)""",
    ),
    "in-order": (
        "in_order",
        """def in_order(size):
    while True:
        for first in range(0, n, size):
            yield np.arange(first, min(first + size, n))""",
    ),
}

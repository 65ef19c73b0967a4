"""The pieces of the take-home script. They restate the core as plainly as NumPy allows."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ModelText:
    generated_y: str
    cost: str
    gradient: str


_NORMAL = "rng.normal(0, {noise!r}, n)"
_LINE = "{w!r} * x + {b!r} + "
_SLOPES = "\n    return np.array([np.mean(error * x), np.mean(error)])"

MODELS = {
    "line": ModelText(
        _LINE + _NORMAL, "np.mean((w * x + b - y) ** 2) / 2", "error = w * x + b - y" + _SLOPES
    ),
    "line-mse": ModelText(
        _LINE + _NORMAL, "np.mean((w * x + b - y) ** 2)", "error = 2 * (w * x + b - y)" + _SLOPES
    ),
    "logistic": ModelText(
        f"({_LINE}rng.logistic(0, {{noise!r}}, n) > 0).astype(float)",
        "np.mean(np.logaddexp(0, (1 - 2 * y) * (w * x + b)))  # the log loss",
        "chance = (1 + np.tanh((w * x + b) / 2)) / 2  # the sigmoid, in a form that cannot overflow\n"
        "    error = chance - y" + _SLOPES,
    ),
    "wave": ModelText(
        "{b!r} * np.sin({w!r} * x) + " + _NORMAL,
        "np.mean((b * np.sin(w * x) - y) ** 2) / 2",
        "error = b * np.sin(w * x) - y\n"
        "    return np.array([np.mean(error * b * x * np.cos(w * x)), np.mean(error * np.sin(w * x))])",
    ),
}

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


def _rule(signature: str, memory: str, *body: str) -> str:
    lines = [
        f"def {signature}:",
        f"    {memory.replace(', ', ' = ')} = 0",
        "",
        "    def direction(g):",
        f"        nonlocal {memory}",
        *(f"        {line}" for line in body),
        "",
        "    return direction",
    ]
    return "\n".join(lines)


OPTIMIZERS = {
    "sgd": "def sgd():\n    return lambda g: g",
    "momentum": _rule("momentum(mu)", "v", "v = mu * v + g", "return v"),
    "nesterov": _rule("nesterov(mu)", "v", "v = mu * v + g", "return g + mu * v"),
    "adagrad": _rule("adagrad()", "s", "s = s + g * g", "return g / (np.sqrt(s) + 1e-10)"),
    "rmsprop": _rule(
        "rmsprop(alpha)", "s", "s = alpha * s + (1 - alpha) * g * g", "return g / (np.sqrt(s) + 1e-8)"
    ),
    "adam": _rule(
        "adam(beta1, beta2)",
        "m, s, t",
        "m = beta1 * m + (1 - beta1) * g",
        "s = beta2 * s + (1 - beta2) * g * g",
        "t += 1",
        "return m / (1 - beta1**t) / (np.sqrt(s / (1 - beta2**t)) + 1e-8)",
    ),
}

# The share of the learning rate that update t uses.
SCHEDULES = {
    "constant": "1",
    "step": "0.5 ** (4 * t // {updates})",
    "inverse": "1 / (1 + 10 * t / {updates})",
    "cosine": "(1 + {cos}({pi} * t / {updates})) / 2",
}

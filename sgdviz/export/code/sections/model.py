"""The code for the start, the cost and the gradient."""

from sgdviz.core.objectives.many_weights import ManyWeights
from sgdviz.core.objectives.objective import Objective
from sgdviz.export.code.sections.text import function, top_level

# By activation: its value at the sums {}, and its derivative from its own output h.
_ACTIVATIONS = {"tanh": ("np.tanh({})", "(1 - h**2)"), "relu": ("np.maximum({}, 0)", "(h > 0)")}

_LAYERS = """def layers(weights):
    for outputs, inputs in LAYERS:  # cut each layer's matrix W and biases b from the one long vector
        W, b, weights = np.split(weights, [outputs * inputs, outputs * inputs + outputs])
        yield W.reshape(outputs, inputs), b"""

_START = """START, rng = [], np.random.default_rng(0)
for outputs, inputs in LAYERS:  # Glorot's random weights, and biases of zero
    limit = np.sqrt(6 / (inputs + outputs))
    START += [*rng.uniform(-limit, limit, outputs * inputs), *np.zeros(outputs)]"""


def weight_names(objective: Objective) -> str:
    """What the code's functions call the weights."""
    return "w, b" if objective.size == 2 else "weights"


def spread(objective: Objective, vector: str) -> str:
    """A vector of weights, as those functions take it."""
    return f"*{vector}" if objective.size == 2 else vector


def start_code(objective: Objective, start: tuple[float, ...]) -> str:
    if objective.size == 2:
        return f"START = {start[0]!r}, {start[1]!r}  # w, b"
    if not objective.network.hidden:
        order = "a w for each input, then b" if objective.network.outputs == 1 else "W row by row, then b"
        return f"START = np.zeros({objective.size})  # {order}"
    return f"LAYERS = {list(objective.layer_shapes)}  # the outputs and inputs of each\n{_START}"


def model_code(objective: Objective) -> str:
    if not isinstance(objective, ManyWeights):
        code = objective.model.code
        remark = "  # the tilts x and y of all records cancel" * (not objective.model.predicts)
        cost = function("cost(w, b, x, y)", f"return {code.cost}{remark}")
        return top_level([cost, function("gradient(w, b, x, y)", code.gradient)])
    loss = objective.head.loss_code
    if objective.network.hidden:
        forward, sums, gradient = _network(objective)
    else:
        forward, sums, gradient = _weighted_sum(objective)
    functions = [*forward, function("cost(weights, x, y)", sums, f"return {loss.cost}")]
    if loss.predicted_class:
        hits = f"return np.mean({loss.predicted_class} == y)"
        functions.append(function("accuracy(weights, x, y)", sums, hits))
    return top_level([*functions, function("gradient(weights, x, y)", *gradient)])


def _weighted_sum(objective: ManyWeights) -> tuple[list[str], str, list[str]]:
    """The functions that find the sums z, the line that calls them, and the body of the gradient."""
    if (outputs := objective.network.outputs) == 1:
        body = ["w, b = weights[:-1], weights[-1]", "return x @ w + b"]
    else:
        body = [
            f"W, b = weights[:-{outputs}].reshape({outputs}, -1), weights[-{outputs}:]",
            "return x @ W.T + b  # a row for each record, and a column for each class",
        ]
    sums, slopes = "z = sums(weights, x)", "return np.append(error.T @ x, error.sum(axis=0)) / len(x)"
    return [function("sums(weights, x)", *body)], sums, [sums, *objective.head.loss_code.error, slopes]


def _network(objective: ManyWeights) -> tuple[list[str], str, list[str]]:
    """The same three, with hidden layers."""
    activation, slope = _ACTIVATIONS[objective.network.activation]
    single = objective.network.outputs == 1
    forward = function(
        "forward(weights, x)",
        "*hidden, last = layers(weights)",
        "signals = [x]  # what enters each layer, with a row for each record",
        "for W, b in hidden:",
        f"    signals.append({activation.format('signals[-1] @ W.T + b')})",
        "W, b = last",
        f"return signals, signals[-1] @ {'W[0]' if single else 'W.T'} + b",
    )
    gradient = [
        "signals, z = forward(weights, x)",
        *objective.head.loss_code.error,
        *["error = error[:, None]  # a column for the one output"] * single,
        "parts = []",
        "for (W, _), h in reversed(list(zip(layers(weights), signals))):  # backpropagation",
        "    parts = [(error.T @ h).ravel(), error.sum(axis=0), *parts]  # by this layer's W and b",
        f"    error = (error @ W) * {slope}  # back through W and the {objective.network.activation}",
        "return np.concatenate(parts) / len(x)",
    ]
    return [_LAYERS, forward], "_, z = forward(weights, x)", gradient

"""A scene's model, at its start, as lines of Keras and of PyTorch."""

from dataclasses import dataclass

from sgdviz.core.objectives.many_weights import ManyWeights
from sgdviz.export.code.sections.text import indented
from sgdviz.race.plan import Plan

_TORCH_ACTIVATIONS = {"tanh": "Tanh", "relu": "ReLU"}
_GLOROT = "rng = np.random.default_rng(0)  # Glorot's start, with the app's random numbers"


@dataclass(frozen=True)
class TorchModel:
    lines: list[str]
    weights: str
    """What the optimizer is given."""
    loss: str
    """Of the batch xb, yb."""
    shaping: str
    """A line that gives x and y the shapes that the loss needs."""


def keras_model(plan: Plan) -> tuple[list[str], str]:
    """The lines that make `model`, and the line that compiles it with `optimizer`."""
    objective = plan.problem.objective
    network, code = objective.network, objective.model.code
    loss = objective.head.loss_code if isinstance(objective, ManyWeights) else code
    if objective.size == 2:
        layers = list(code.keras_layers)
        start = [f"model.set_weights([{code.keras_weights.format(w=plan.start[0], b=plan.start[1])}])"]
    elif network.hidden:
        layers = [f'keras.layers.Dense({units}, "{network.activation}")' for units in network.hidden]
        layers.append(f"keras.layers.Dense({network.outputs})")
        start = [
            _GLOROT,
            "for layer in model.layers:",
            "    limit = np.sqrt(6 / sum(layer.kernel.shape))",
            "    layer.kernel.assign(rng.uniform(-limit, limit, layer.kernel.shape[::-1]).T)",
        ]
    else:
        layers, start = [f'keras.layers.Dense({network.outputs}, kernel_initializer="zeros")'], []
    listed = indented(f"{each}," for each in (f"keras.Input(({network.inputs},))", *layers))
    lines = [
        *[code.keras_setup] * bool(code.keras_setup),
        "model = keras.Sequential([",
        *listed,
        "])",
        *start,
    ]
    return lines, f"model.compile(optimizer, {loss.keras_loss})  {loss.keras_remark}".rstrip()


def torch_model(plan: Plan) -> TorchModel:
    objective = plan.problem.objective
    if not isinstance(objective, ManyWeights):
        weights = zip("wb", plan.start, strict=True)
        lines = [f"{name} = torch.tensor({value!r}, requires_grad=True)" for name, value in weights]
        return TorchModel(lines, "[w, b]", objective.model.code.torch_loss, "x, y = x.flatten(), y.flatten()")
    network = objective.network
    *hidden, last = (f"torch.nn.Linear({inputs}, {outputs})" for outputs, inputs in network.shapes)
    if hidden:
        layers = [f"{each}, torch.nn.{_TORCH_ACTIVATIONS[network.activation]}()," for each in hidden]
        lines = [
            "model = torch.nn.Sequential(",
            *indented([*layers, f"{last},"]),
            ")",
            _GLOROT,
            "for layer in model[::2]:",
            "    limit = np.sqrt(6 / sum(layer.weight.shape))",
            "    layer.weight.data[:] = torch.tensor(rng.uniform(-limit, limit, layer.weight.shape))",
            "    torch.nn.init.zeros_(layer.bias)",
        ]
    else:
        lines = [f"model = {last}", "for weights in model.parameters():", "    torch.nn.init.zeros_(weights)"]
    # A flat y would be broadcast against the column of outputs, and give a wrong loss.
    targets = "y.reshape(-1, 1)" if network.outputs == 1 else "y.flatten().long()"
    shaping = f"x, y = x.reshape(-1, {network.inputs}), {targets}"
    return TorchModel(lines, "model.parameters()", objective.head.loss_code.torch_loss, shaping)

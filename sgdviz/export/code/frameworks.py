"""The selected run as lines of Keras and of PyTorch."""

from sgdviz.core.batches import updates_per_epoch
from sgdviz.export.code.script_parts import SCHEDULES
from sgdviz.race.plan import Plan, RunPlan

_HALF = '# "mse" has no ½, and our cost has.'
_KERAS_LINE = "keras.layers.Dense(1)"
_KERAS_WAVE = (
    "keras.layers.Dense(1, use_bias=False, activation=keras.ops.sin)",
    "keras.layers.Dense(1, use_bias=False)",
)
_KERAS_LOSSES = {
    "line": ('loss="mse", loss_weights=0.5', _HALF),
    "line-mse": ('loss="mse"', ""),
    "logistic": ("loss=keras.losses.BinaryCrossentropy(from_logits=True)", ""),
    "wave": ('loss="mse", loss_weights=0.5', _HALF),
}
_KERAS_OPTIMIZERS = {
    "sgd": "SGD({lr})",
    "momentum": "SGD({lr}, momentum={m.momentum!r})",
    "nesterov": "SGD({lr}, momentum={m.momentum!r}, nesterov=True)",
    # Keras adds these two epsilons under the root, so they are the squares of ours.
    "adagrad": "Adagrad({lr}, initial_accumulator_value=0, epsilon=1e-20)",
    "rmsprop": "RMSprop({lr}, rho={m.alpha!r}, epsilon=1e-16)",
    "adam": "Adam({lr}, beta_1={m.betas[0]!r}, beta_2={m.betas[1]!r}, epsilon=1e-8)",
}
_KERAS_SCHEDULES = {
    "step": "ExponentialDecay({lr!r}, {updates} / 4, 0.5, staircase=True)",
    "inverse": "InverseTimeDecay({lr!r}, {updates}, 10)",
    "cosine": "CosineDecay({lr!r}, {updates})",
}
_TORCH_LOSSES = {
    "line": "0.5 * F.mse_loss(w * xb + b, yb)  # mse_loss has no ½",
    "line-mse": "F.mse_loss(w * xb + b, yb)",
    "logistic": "F.binary_cross_entropy_with_logits(w * xb + b, yb)",
    "wave": "0.5 * F.mse_loss(b * torch.sin(w * xb), yb)  # mse_loss has no ½",
}
_TORCH_OPTIMIZERS = {
    "sgd": "SGD([w, b], lr={m.lr!r})",
    "momentum": "SGD([w, b], lr={m.lr!r}, momentum={m.momentum!r})",
    "nesterov": "SGD([w, b], lr={m.lr!r}, momentum={m.momentum!r}, nesterov={nesterov})",
    "adagrad": "Adagrad([w, b], lr={m.lr!r})",
    "rmsprop": "RMSprop([w, b], lr={m.lr!r}, alpha={m.alpha!r})",
    "adam": "Adam([w, b], lr={m.lr!r}, betas={m.betas!r})",
}


def keras_lines(plan: Plan) -> str:
    run, n = plan.runs[plan.selected], plan.problem.n
    method, model = run.method, plan.problem.objective.model.name
    if not run.updates:
        return _no_update(run)
    w, b = plan.start
    layers, second = (_KERAS_WAVE, f"[[{b!r}]]") if model == "wave" else ((_KERAS_LINE,), f"[{b!r}]")
    lines = ["import keras", "import numpy as np", "", *_about_data(plan, "arrays")]
    lines += [
        "model = keras.Sequential([",
        *(f"    {each}," for each in ("keras.Input((1,))", *layers)),
        "])",
    ]
    lines.append(f"model.set_weights([np.array([[{w!r}]]), np.array({second})])")
    lr = repr(method.lr)
    if method.schedule != "constant":
        schedule = _KERAS_SCHEDULES[method.schedule].format(lr=method.lr, updates=run.updates)
        lines.append(f"lr = keras.optimizers.schedules.{schedule}")
        lr = "lr"
        if method.optimizer in ("momentum", "nesterov"):
            lines.append("# Keras keeps past rates in its velocity, so under a schedule its path differs.")
    loss, remark = _KERAS_LOSSES[model]
    lines.append(
        f"optimizer = keras.optimizers.{_KERAS_OPTIMIZERS[method.optimizer].format(lr=lr, m=method)}"
    )
    lines.append(f"model.compile(optimizer, {loss})  {remark}".rstrip())
    lines += _about_batches(plan, run, "Keras")

    size, per_epoch = method.batch_size, updates_per_epoch(n, method)
    if _sampling(plan, run) == "replace":
        lines.append(f"drawn = np.random.default_rng().integers(0, len(x), {run.updates} * {size})")
        lines.append(f"model.fit(x[drawn], y[drawn], batch_size={size}, shuffle=False)")
        return "\n".join(lines)
    epochs = -(-run.updates // per_epoch)
    length = f"steps_per_epoch={run.updates}" if run.updates < per_epoch else f"epochs={epochs}"
    if run.updates > per_epoch and run.updates % per_epoch:
        lines.append(
            f"# Whole epochs make {epochs * per_epoch:,} updates; our run stops after {run.updates:,}."
        )
    lines.append(f"model.fit(x, y, batch_size={size}, {length}, shuffle={_sampling(plan, run) == 'shuffle'})")
    return "\n".join(lines)


def pytorch_lines(plan: Plan) -> str:
    run = plan.runs[plan.selected]
    method, sampling = run.method, _sampling(plan, run)
    if not run.updates:
        return _no_update(run)
    epochs, rest = divmod(run.updates, updates_per_epoch(plan.problem.n, method))
    sampler = "RandomSampler, " * (sampling == "replace")
    lines = ["import math"] * (method.schedule == "cosine")
    lines += ["from itertools import chain, islice, repeat"] * (bool(rest) and sampling != "replace")
    lines += [
        "import torch",
        "import torch.nn.functional as F",
        f"from torch.utils.data import DataLoader, {sampler}TensorDataset",
        "",
        *_about_data(plan, "tensors"),
        "data = TensorDataset(x, y)",
        *_about_batches(plan, run, "PyTorch"),
    ]
    if sampling == "replace":
        samples = f"{run.updates} * {method.batch_size}"
        lines.append(f"sampler = RandomSampler(data, replacement=True, num_samples={samples})")
        order, loops = "sampler=sampler", ["for xb, yb in loader:"]
    else:
        order = f"shuffle={sampling == 'shuffle'}"
        loops = [f"for epoch in range({epochs}):", "    for xb, yb in loader:"]
        if rest:
            loops = [f"for xb, yb in islice(chain.from_iterable(repeat(loader)), {run.updates}):"]
    lines.append(f"loader = DataLoader(data, batch_size={method.batch_size}, {order})")
    for name, value in zip("wb", plan.start, strict=True):
        lines.append(f"{name} = torch.tensor({value!r}, requires_grad=True)")
    # PyTorch refuses Nesterov without momentum, which is plain SGD anyway.
    optimizer = _TORCH_OPTIMIZERS[method.optimizer].format(m=method, nesterov=method.momentum > 0)
    lines.append(f"optimizer = torch.optim.{optimizer}")
    body = [
        "optimizer.zero_grad()",
        f"loss = {_TORCH_LOSSES[plan.problem.objective.model.name]}",
        "loss.backward()",
        "optimizer.step()",
    ]
    if method.schedule != "constant":
        share = SCHEDULES[method.schedule].format(updates=run.updates, cos="math.cos", pi="math.pi")
        lines += ["schedule = torch.optim.lr_scheduler.LambdaLR(", f"    optimizer, lambda t: {share}", ")"]
        body.append("schedule.step()")
    return "\n".join([*lines, *loops, *("    " * len(loops) + line for line in body)])


def _sampling(plan: Plan, run: RunPlan) -> str:
    return "in-order" if run.method.batch_size == plan.problem.n else run.method.sampling


def _no_update(run: RunPlan) -> str:
    return f"# {run.name} makes no update in this race."


def _about_data(plan: Plan, kind: str) -> list[str]:
    problem = plan.problem
    model = problem.objective.model
    lines = [f"# x and y are float {kind} of {problem.n:,} records{'; y is 0 or 1' * model.classifies}."]
    if problem.scaling:
        centred = "(x - x.mean())" if model.centres else "x"
        lines.append(f"x = {centred} / x.std({'correction=0' if kind == 'tensors' else ''})")
    return lines


def _about_batches(plan: Plan, run: RunPlan, framework: str) -> list[str]:
    if _sampling(plan, run) == "in-order":
        return []
    return [f"# With {framework} the random batches are others, so the path is alike but not the same."]

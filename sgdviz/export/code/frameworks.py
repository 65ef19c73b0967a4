"""The selected run as lines of Keras and of PyTorch."""

from sgdviz.core.optimizers import OPTIMIZERS
from sgdviz.core.schedules import SCHEDULES
from sgdviz.export.code.coverage import uncovered_feature
from sgdviz.export.code.script_changes import changing_loop
from sgdviz.race.plan import Plan, RunPlan
from sgdviz.race.worked_update import has_velocity


def keras_lines(plan: Plan) -> str:
    run = plan.runs[plan.selected]
    method, code = run.method, plan.problem.objective.model.code
    if reason := _why_no_lines(plan, run):
        return reason
    w, b = plan.start
    lines = ["import keras", "import numpy as np", "", *_about_data(plan, "arrays")]
    lines += [
        "model = keras.Sequential([",
        *(f"    {each}," for each in ("keras.Input((1,))", *code.keras_layers)),
        "])",
    ]
    lines.append(f"model.set_weights([{code.keras_weights.format(w=w, b=b)}])")
    lr = repr(method.lr)
    if method.schedule != "constant" and not _changes(run):
        schedule = SCHEDULES[method.schedule].keras.format(lr=method.lr, updates=run.updates)
        lines.append(f"lr = keras.optimizers.schedules.{schedule}")
        lr = "lr"
        if has_velocity(run):
            lines.append("# Keras keeps past rates in its velocity, so under a schedule its path differs.")
    lines.append(f"optimizer = keras.optimizers.{OPTIMIZERS[method.optimizer].keras.format(lr=lr, m=method)}")
    lines.append(f"model.compile(optimizer, {code.keras_loss})  {code.keras_remark}".rstrip())
    if _changes(run):
        if has_velocity(run):
            lines.append(
                "# Keras keeps past rates in its velocity, so its path differs once the rate changes."
            )
        body = ["    optimizer.learning_rate = lr", "    model.train_on_batch(x[batch], y[batch])"]
        return "\n".join([*lines, *changing_loop(run.segments, plan.scene.seed), *body])
    lines += _about_batches(plan, run, "Keras")

    size, per_epoch = method.batch_size, run.segments.at(0).updates_per_epoch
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
    if reason := _why_no_lines(plan, run):
        return reason
    if _changes(run):
        return _changing_pytorch_lines(plan, run)
    epochs, rest = divmod(run.updates, run.segments.at(0).updates_per_epoch)
    sampler = "RandomSampler, " * (sampling == "replace")
    lines = ["import math"] * ("{maths}" in SCHEDULES[method.schedule].code)
    lines += ["from itertools import chain, islice, repeat"] * (bool(rest) and sampling != "replace")
    lines += [
        "import torch",
        "import torch.nn.functional as F",
        f"from torch.utils.data import DataLoader, {sampler}TensorDataset",
        "",
        *_about_data(plan, "tensors"),
        "data = TensorDataset(x.flatten(), y.flatten())",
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
    lines += _pytorch_optimizer(plan, run)
    body = _pytorch_update(plan)
    if method.schedule != "constant":
        share = SCHEDULES[method.schedule].code.format(updates=run.updates, maths="math")
        lines += ["schedule = torch.optim.lr_scheduler.LambdaLR(", f"    optimizer, lambda t: {share}", ")"]
        body.append("schedule.step()")
    return "\n".join([*lines, *loops, *("    " * len(loops) + line for line in body)])


def _changing_pytorch_lines(plan: Plan, run: RunPlan) -> str:
    lines = ["import numpy as np", "import torch", "import torch.nn.functional as F", ""]
    lines += [*_about_data(plan, "tensors"), *_pytorch_optimizer(plan, run)]
    body = ['optimizer.param_groups[0]["lr"] = lr', "xb, yb = x.flatten()[batch], y.flatten()[batch]"]
    lines += changing_loop(run.segments, plan.scene.seed)
    return "\n".join([*lines, *(f"    {line}" for line in (*body, *_pytorch_update(plan)))])


def _pytorch_optimizer(plan: Plan, run: RunPlan) -> list[str]:
    method, weights = run.method, zip("wb", plan.start, strict=True)
    optimizer = OPTIMIZERS[method.optimizer].torch.format(m=method, lr=repr(method.lr), weights="[w, b]")
    lines = [f"{name} = torch.tensor({value!r}, requires_grad=True)" for name, value in weights]
    return [*lines, f"optimizer = torch.optim.{optimizer}"]


def _pytorch_update(plan: Plan) -> list[str]:
    loss = plan.problem.objective.model.code.torch_loss
    return ["optimizer.zero_grad()", f"loss = {loss}", "loss.backward()", "optimizer.step()"]


def _changes(run: RunPlan) -> bool:
    return any(segment.method != run.method for segment in run.segments)


def _sampling(plan: Plan, run: RunPlan) -> str:
    return "in-order" if run.method.batch_size == plan.problem.n else run.method.sampling


def _why_no_lines(plan: Plan, run: RunPlan) -> str | None:
    if feature := uncovered_feature(plan):
        return f"# There are no lines for a race with {feature}."
    return None if run.updates else f"# {run.name} makes no update in this race."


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

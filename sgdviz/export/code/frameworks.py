"""The selected run as lines of Keras and of PyTorch."""

import re

from sgdviz.core.optimizers import OPTIMIZERS
from sgdviz.core.schedules import SCHEDULES
from sgdviz.export.code.framework_models import keras_model, torch_model
from sgdviz.export.code.sections.batches import batch_functions, batches_call, is_random, sampling_of
from sgdviz.export.code.sections.data import all_records, holdout_lines, scaling_lines
from sgdviz.export.code.sections.stages import STAGES, schedule_functions, schedule_of, staged, varies
from sgdviz.export.code.sections.text import indented
from sgdviz.race.plan import Plan, RunPlan
from sgdviz.race.worked_update import has_velocity

_TILTS_CANCEL = "# all the tilts cancel, which rounding would spoil"
# Each is written only if the lines use it.
_IMPORTS = {
    r"\bmath\.": "import math",
    r"\bislice\(": "from itertools import chain, islice, repeat",
    r"\bkeras\.": "import keras",
    r"\bnp\.": "import numpy as np",
    r"\btorch\.": "import torch",
    r"\bF\.": "import torch.nn.functional as F",
    r"DataLoader\(.*shuffle": "from torch.utils.data import DataLoader, TensorDataset",
    r"\bRandomSampler\(": "from torch.utils.data import DataLoader, RandomSampler, TensorDataset",
}


def keras_lines(plan: Plan) -> str:
    run = plan.runs[plan.selected]
    if not run.updates:
        return _no_update(run)
    method, (model, compiling) = run.method, keras_model(plan)
    lines = [*_about_data(plan, run, "arrays"), *holdout_lines(plan), *scaling_lines(plan.problem), *model]
    lr = repr(method.lr)
    if method.schedule != "constant" and not _changes(run):
        schedule = SCHEDULES[method.schedule].keras.format(lr=method.lr, updates=run.updates)
        lines.append(f"lr = keras.optimizers.schedules.{schedule}")
        lr = "lr"
    if has_velocity(run) and (method.schedule != "constant" or varies([run.segments], "lr")):
        lines.append("# Keras keeps past rates in its velocity, so its path differs once the rate changes.")
    lines.append(f"optimizer = keras.optimizers.{OPTIMIZERS[method.optimizer].keras.format(lr=lr, m=method)}")
    lines.append(compiling)
    if _changes(run):
        body = ["optimizer.learning_rate = lr", "model.train_on_batch(xb, yb)"]
        lines += _changing_loop(plan, run, body)
    else:
        lines += [*_about_batches(run, "Keras"), *_keras_fit(run)]
    if plan.problem.held_out:
        lines.append("held_out_cost = model.evaluate(x_held, y_held)")
    return _with_imports(lines)


def pytorch_lines(plan: Plan) -> str:
    run = plan.runs[plan.selected]
    if not run.updates:
        return _no_update(run)
    method, model = run.method, torch_model(plan)
    optimizer = OPTIMIZERS[method.optimizer].torch.format(m=method, lr=repr(method.lr), weights=model.weights)
    lines = [*_about_data(plan, run, "tensors"), model.shaping, *holdout_lines(plan)]
    lines += [
        *scaling_lines(plan.problem, tensors=True),
        *model.lines,
        f"optimizer = torch.optim.{optimizer}",
    ]
    body = ["optimizer.zero_grad()", f"loss = {model.loss}", "loss.backward()", "optimizer.step()"]
    if _changes(run):
        body = ['optimizer.param_groups[0]["lr"] = lr', *body]
        lines += _changing_loop(plan, run, body)
    else:
        lines += _pytorch_loop(run, body)
    if plan.problem.held_out:
        lines += ["xb, yb = x_held, y_held", f"held_out_cost = {model.loss}"]
    return _with_imports(lines)


def _keras_fit(run: RunPlan) -> list[str]:
    size, per_epoch = run.method.batch_size, run.segments.at(0).updates_per_epoch
    if (sampling := sampling_of(run.segments)) == "replace":
        return [
            f"drawn = np.random.default_rng().integers(0, len(x), {run.updates} * {size})",
            f"model.fit(x[drawn], y[drawn], batch_size={size}, shuffle=False)",
        ]
    epochs, lines = -(-run.updates // per_epoch), []
    length = f"steps_per_epoch={run.updates}" if run.updates < per_epoch else f"epochs={epochs}"
    if run.updates > per_epoch and run.updates % per_epoch:
        lines.append(
            f"# Whole epochs make {epochs * per_epoch:,} updates; our run stops after {run.updates:,}."
        )
    return [*lines, f"model.fit(x, y, batch_size={size}, {length}, shuffle={sampling == 'shuffle'})"]


def _pytorch_loop(run: RunPlan, body: list[str]) -> list[str]:
    method, sampling, lines = run.method, sampling_of(run.segments), []
    if method.schedule != "constant":
        share = SCHEDULES[method.schedule].code.format(updates=run.updates, maths="math")
        lines += ["schedule = torch.optim.lr_scheduler.LambdaLR(", f"    optimizer, lambda t: {share}", ")"]
        body = [*body, "schedule.step()"]
    lines += [*_about_batches(run, "PyTorch"), "data = TensorDataset(x, y)"]
    epochs, rest = divmod(run.updates, run.segments.at(0).updates_per_epoch)
    order = f"shuffle={sampling == 'shuffle'}"
    if sampling == "replace":
        samples = f"{run.updates} * {method.batch_size}"
        lines.append(f"sampler = RandomSampler(data, replacement=True, num_samples={samples})")
        order, loop = "sampler=sampler", "for xb, yb in loader:"
    elif rest:
        loop = f"for xb, yb in islice(chain.from_iterable(repeat(loader)), {run.updates}):"
    else:
        loop, body = f"for epoch in range({epochs}):", ["for xb, yb in loader:", *indented(body)]
    return [
        *lines,
        f"loader = DataLoader(data, batch_size={method.batch_size}, {order})",
        loop,
        *indented(body),
    ]


def _changing_loop(plan: Plan, run: RunPlan, body: list[str]) -> list[str]:
    """The script's own batches, since neither framework's can change size. The body has xb, yb and lr."""
    segments = run.segments
    lines = [f"n, SEED = len(x), {plan.scene.seed}", batch_functions([segments]), STAGES]
    lines += [f"batches = {batches_call(segments, [segments])}", f"rates = {staged(segments, 'lr')}"]
    if run.method.schedule != "constant":
        lines += [*schedule_functions(segments), f"share = {schedule_of(segments)}"]
        lines.append(f"rates = (lr * float(share(t, {run.updates})) for t, lr in enumerate(rates))")
    batch = ["xb, yb = x[batch], y[batch]"]
    if not plan.problem.objective.model.predicts and any(each.full_batch for each in segments):
        batch += ["if len(batch) == n:", f"    xb, yb = 0 * xb, 0 * yb  {_TILTS_CANCEL}"]
    return [*lines, "for batch, lr in zip(batches, rates):", *indented(batch + body)]


def _changes(run: RunPlan) -> bool:
    """A change before the first update can stretch a schedule too."""
    return any(each.method != run.method or each.schedule[1] != 1 for each in run.segments)


def _with_imports(lines: list[str]) -> str:
    code = "\n".join(lines)
    return "\n".join([*(line for use, line in _IMPORTS.items() if re.search(use, code)), "", code])


def _no_update(run: RunPlan) -> str:
    return f"# {run.name} makes no update in this race."


def _about_data(plan: Plan, run: RunPlan, kind: str) -> list[str]:
    objective = plan.problem.objective
    facts = [f"x and y are float {kind} of {all_records(plan.problem):,} records"]
    if (inputs := objective.network.inputs) > 1:
        facts.append(f"x has {inputs:,} columns")
    if classes := objective.classes:
        facts.append("y is 0 or 1" if classes == 2 else f"y is a class from 0 to {classes - 1}")
    if not objective.model.predicts:
        facts.append("they tilt w and b, and each sums to 0")
    level = not objective.model.predicts and sampling_of(run.segments) == "all" and not _changes(run)
    return [f"# {'; '.join(facts)}.", *[f"x, y = 0 * x, 0 * y  {_TILTS_CANCEL}"] * level]


def _about_batches(run: RunPlan, framework: str) -> list[str]:
    remark = f"# With {framework} the random batches are others, so the path is alike but not the same."
    return [remark] * is_random(run.segments)

"""Training as a textbook writes it, one NumPy update at a time. It shares no code with sgdviz."""

import numpy as np


def batches(n, batch_size, sampling, rng):
    while True:
        if batch_size >= n:
            yield slice(None)
        elif sampling == "replace":
            yield rng.integers(0, n, batch_size)
        else:
            order = rng.permutation(n) if sampling == "shuffle" else np.arange(n)
            for begin in range(0, n, batch_size):
                yield order[begin : begin + batch_size]


def cost(model, w, b, x, y):
    if np.ndim(x) == 2:
        w, x = 1, x @ w
    if model == "logistic":
        return np.mean(np.logaddexp(0, w * x + b) - y * (w * x + b))
    error = (b * np.sin(w * x) if model == "wave" else w * x + b) - y
    return np.mean(error**2) / (1 if model == "line-mse" else 2)


def gradient(model, w, b, x, y):
    if np.ndim(x) == 2:
        error = 1 / (1 + np.exp(-(x @ w + b))) - y if model == "logistic" else x @ w + b - y
        return np.append(x.T @ error, error.sum()) / len(y) * (2 if model == "line-mse" else 1)
    if model == "wave":
        sine = np.sin(w * x)
        error = b * sine - y
        return np.array([np.mean(error * b * x * np.cos(w * x)), np.mean(error * sine)])
    error = 1 / (1 + np.exp(-(w * x + b))) - y if model == "logistic" else w * x + b - y
    mean = np.array([np.mean(error * x), np.mean(error)])
    return 2 * mean if model == "line-mse" else mean


def rate(schedule, lr, t, steps):
    if schedule == "constant":
        return lr
    if schedule == "step":
        return lr / 2 ** sum(t >= quarter * steps / 4 for quarter in (1, 2, 3))
    if schedule == "inverse":
        return lr / (1 + 10 * t / steps)
    return lr * (1 + np.cos(np.pi * t / steps)) / 2


@np.errstate(all="ignore")
def train(
    x,
    y,
    batch_size=50,
    steps=100,
    lr=0.1,
    seed=0,
    start=(-1, -1),
    model="line",
    optimizer="sgd",
    sampling="shuffle",
    schedule="constant",
    momentum=0.9,
    betas=(0.9, 0.999),
    alpha=0.99,
):
    """The whole path, row 0 being the start. It does not stop when it diverges."""
    path = np.empty((steps + 1, len(start)))
    path[0] = theta = np.array(start, dtype=float)
    first, second = np.zeros((2, len(start)))
    several = np.ndim(x) == 2
    drawn = batches(len(x), batch_size, sampling, np.random.default_rng(seed))
    for t, batch in zip(range(steps), drawn, strict=False):
        direction = g = gradient(model, theta[:-1] if several else theta[0], theta[-1], x[batch], y[batch])
        if optimizer in ("momentum", "nesterov"):
            first = momentum * first + g
            direction = first if optimizer == "momentum" else g + momentum * first
        elif optimizer == "adagrad":
            second = second + g**2
            direction = g / (np.sqrt(second) + 1e-10)
        elif optimizer == "rmsprop":
            second = alpha * second + (1 - alpha) * g**2
            direction = g / (np.sqrt(second) + 1e-8)
        elif optimizer == "adam":
            first = betas[0] * first + (1 - betas[0]) * g
            second = betas[1] * second + (1 - betas[1]) * g**2
            unbiased = np.sqrt(second / (1 - betas[1] ** (t + 1)))
            direction = first / (1 - betas[0] ** (t + 1)) / (unbiased + 1e-8)
        path[t + 1] = theta = theta - rate(schedule, lr, t, steps) * direction
    return path

"""The optimizers, with the formulas and constants of torch.optim. Each is defined here and nowhere else.

An update is θ ← θ − η·direction. A rule finds that direction from the batch gradient g, from what it
remembers (zeros at first) and from the update's number t, counted from 1. It returns the direction and its
new memory. g may be a float or an array of any shape, and `maths` is the module `math` or `numpy` to match.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass

from sgdviz.core.data import Lanes, Maths
from sgdviz.core.method import Method

Memory = tuple[Lanes, ...]
Step = tuple[Lanes, Memory]

CONSTANTS = {"momentum": "μ", "betas": "β", "alpha": "α"}
"""The fields of `Method` that only some optimizers read, and their symbols."""


@dataclass(frozen=True)
class Optimizer:
    name: str
    label: str
    rule: Callable[[Lanes, Memory, int, Method, Maths], Step]
    direction: str
    """What η multiplies in the worked update. This and the texts below may name the method as {m}."""
    remembering: str
    """How the memory changes, for the worked update."""
    script: str
    """For the take-home script: a function of the constants that returns one from g to the direction."""
    keras: str
    torch: str
    constants: tuple[str, ...] = ()
    memory: tuple[str, ...] = ()
    """The names of what it remembers for each weight. "v" is drawn as a velocity."""
    stable_below: Callable[[Method], float] | None = None
    """For a rule that is linear in g and its memory: the η × curvature at which it turns unstable."""
    share_of_plain_lr: float = 1.0
    """A good η for users' data, as a share of plain SGD's. A velocity adds many steps up."""
    share_of_distance: float | None = None
    """For a rule whose steps are about η long whatever g is: a good η, as a share of the way to go."""

    @property
    def linear(self) -> bool:
        return self.stable_below is not None


OPTIMIZERS: dict[str, Optimizer] = {}


def add_optimizer(optimizer: Optimizer) -> None:
    OPTIMIZERS[optimizer.name] = optimizer


def optimizers_meant(named: Collection[str], constants: Collection[str]) -> Collection[str]:
    """As in PyTorch, a momentum with no optimizer named means momentum. An unused constant is refused."""
    meant = named or ["momentum" if "momentum" in constants else "sgd"]
    for constant in constants:
        users = [each.name for each in OPTIMIZERS.values() if constant in each.constants]
        if users and not set(users) & set(meant):
            raise ValueError(f"{constant} is used by no run: it needs the optimizer {' or '.join(users)}")
    return meant


def _script(signature: str, memory: str, *body: str) -> str:
    head = [f"def {signature}:", f"    {memory.replace(', ', ' = ')} = 0", "", "    def direction(g):"]
    lines = [f"        {line}" for line in (f"nonlocal {memory}", *body)]
    return "\n".join([*head, *lines, "", "    return direction"])


def _sgd(g: Lanes, memory: Memory, t: int, method: Method, maths: Maths) -> Step:
    return g, memory


add_optimizer(
    Optimizer(
        "sgd",
        "SGD",
        _sgd,
        direction="gradient",
        remembering="",
        script="def sgd():\n    return lambda g: g",
        keras="SGD({lr})",
        torch="SGD({weights}, lr={lr})",
        stable_below=lambda method: 2,
    )
)


def _momentum(g: Lanes, memory: Memory, t: int, method: Method, maths: Maths) -> Step:
    v = method.momentum * memory[0] + g
    return v, (v,)


add_optimizer(
    Optimizer(
        "momentum",
        "Momentum",
        _momentum,
        direction="velocity v",
        remembering="v ← {m.momentum:g}·v + g",
        script=_script("momentum(mu)", "v", "v = mu * v + g", "return v"),
        keras="SGD({lr}, momentum={m.momentum!r})",
        torch="SGD({weights}, lr={lr}, momentum={m.momentum!r})",
        constants=("momentum",),
        memory=("v",),
        share_of_plain_lr=0.2,
        stable_below=lambda method: 2 * (1 + method.momentum),
    )
)


def _nesterov(g: Lanes, memory: Memory, t: int, method: Method, maths: Maths) -> Step:
    v = method.momentum * memory[0] + g
    return g + method.momentum * v, (v,)


add_optimizer(
    Optimizer(
        "nesterov",
        "Nesterov",
        _nesterov,
        direction="(g + {m.momentum:g}·v)",
        remembering="v ← {m.momentum:g}·v + g",
        script=_script("nesterov(mu)", "v", "v = mu * v + g", "return g + mu * v"),
        keras="SGD({lr}, momentum={m.momentum!r}, nesterov=True)",
        # PyTorch refuses Nesterov without momentum, which is plain SGD anyway.
        torch="SGD({weights}, lr={lr}, momentum={m.momentum!r}, nesterov={m.has_momentum})",
        constants=("momentum",),
        memory=("v",),
        share_of_plain_lr=0.2,
        stable_below=lambda method: 2 * (1 + method.momentum) / (1 + 2 * method.momentum),
    )
)


def _adagrad(g: Lanes, memory: Memory, t: int, method: Method, maths: Maths) -> Step:
    s = memory[0] + g * g
    return g / (maths.sqrt(s) + 1e-10), (s,)


add_optimizer(
    Optimizer(
        "adagrad",
        "AdaGrad",
        _adagrad,
        direction="g / √s",
        remembering="s ← s + g²",
        script=_script("adagrad()", "s", "s = s + g * g", "return g / (np.sqrt(s) + 1e-10)"),
        # Keras adds this epsilon, and RMSProp's, under the root, so they are the squares of ours.
        keras="Adagrad({lr}, initial_accumulator_value=0, epsilon=1e-20)",
        torch="Adagrad({weights}, lr={lr})",
        memory=("s",),
        share_of_distance=0.3,
    )
)


def _rmsprop(g: Lanes, memory: Memory, t: int, method: Method, maths: Maths) -> Step:
    s = method.alpha * memory[0] + (1.0 - method.alpha) * g * g
    return g / (maths.sqrt(s) + 1e-8), (s,)


add_optimizer(
    Optimizer(
        "rmsprop",
        "RMSProp",
        _rmsprop,
        direction="g / √s",
        remembering="s ← {m.alpha:g}·s + {m.one_minus_alpha:g}·g²",
        script=_script(
            "rmsprop(alpha)", "s", "s = alpha * s + (1 - alpha) * g * g", "return g / (np.sqrt(s) + 1e-8)"
        ),
        keras="RMSprop({lr}, rho={m.alpha!r}, epsilon=1e-16)",
        torch="RMSprop({weights}, lr={lr}, alpha={m.alpha!r})",
        constants=("alpha",),
        memory=("s",),
        share_of_distance=0.025,
    )
)


def _adam(g: Lanes, memory: Memory, t: int, method: Method, maths: Maths) -> Step:
    beta1, beta2 = method.betas
    m = beta1 * memory[0] + (1.0 - beta1) * g
    s = beta2 * memory[1] + (1.0 - beta2) * g * g
    return m / (1.0 - beta1**t) / (maths.sqrt(s / (1.0 - beta2**t)) + 1e-8), (m, s)


add_optimizer(
    Optimizer(
        "adam",
        "Adam",
        _adam,
        direction="m / √s",
        remembering="m, s average g, g²",
        script=_script(
            "adam(beta1, beta2)",
            "m, s, t",
            "m = beta1 * m + (1 - beta1) * g",
            "s = beta2 * s + (1 - beta2) * g * g",
            "t += 1",
            "return m / (1 - beta1**t) / (np.sqrt(s / (1 - beta2**t)) + 1e-8)",
        ),
        keras="Adam({lr}, beta_1={m.betas[0]!r}, beta_2={m.betas[1]!r}, epsilon=1e-8)",
        torch="Adam({weights}, lr={lr}, betas={m.betas!r})",
        constants=("betas",),
        memory=("m", "s"),
        share_of_distance=0.05,
    )
)

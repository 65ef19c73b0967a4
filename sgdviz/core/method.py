"""How one run trains."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Method:
    """A batch size of n or more means every record. Each optimizer reads only its own constants."""

    batch_size: int
    lr: float
    optimizer: str = "sgd"
    momentum: float = 0.9
    betas: tuple[float, float] = (0.9, 0.999)
    alpha: float = 0.99
    sampling: str = "shuffle"
    schedule: str = "constant"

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

    @property
    def has_momentum(self) -> bool:
        return self.momentum > 0

    @property
    def one_minus_alpha(self) -> float:
        return 1 - self.alpha

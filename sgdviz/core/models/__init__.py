"""The models, by name."""

from sgdviz.core.models.line import Line
from sgdviz.core.models.logistic import Logistic
from sgdviz.core.models.model import Defaults, Model
from sgdviz.core.models.wave import Wave

__all__ = ["MODELS", "Defaults", "Model"]

MODELS: dict[str, Model] = {
    model.name: model
    for model in (
        Line("line", factor=1.0),
        Line("line-mse", factor=2.0),
        Logistic("logistic"),
        Wave("wave"),
    )
}

"""The models, by name. Each is defined in one file of this folder."""

from sgdviz.core.models.line import Line
from sgdviz.core.models.logistic import Logistic
from sgdviz.core.models.model import Model
from sgdviz.core.models.wave import Wave

MODELS: dict[str, Model] = {}


def add_model(model: Model) -> None:
    MODELS[model.name] = model


for _model in (Line("line", factor=1.0), Line("line-mse", factor=2.0), Logistic("logistic"), Wave("wave")):
    add_model(_model)

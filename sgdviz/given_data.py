"""From the arrays, lists and pandas objects that a Python user gives to the columns of a table."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from sgdviz.core.data import MAX_CLASSES, MAX_RECORDS, Floats
from sgdviz.tables.columns import ClassNames, Columns, quoted


def columns_of(x: Any, y: Any, missing: float | None = None) -> Columns:
    """Rows are matched by position. One that lacks a value, or holds the number `missing`, is skipped."""
    (inputs, x_names, x_gaps), (targets, y_names, y_gaps) = _read("x", x), _read("y", y)
    if len(y_names) != 1:
        raise ValueError(f"y must be one column, not of shape {targets.shape}")
    if len(inputs) != len(targets):
        raise ValueError(f"x and y must be equally long, not {len(inputs):,} and {len(targets):,}")
    if missing is not None:
        x_gaps, y_gaps = x_gaps | (inputs == missing).any(axis=1), y_gaps | (targets[:, 0] == missing)
    kept = ~(x_gaps | y_gaps)
    numbers = [_numbers(column, name) for column, name in zip(inputs[kept].T, x_names, strict=True)]
    values, classes = _numbers_or_labels(targets[kept, 0], y_names[0])
    return Columns(np.column_stack(numbers), values, x_names, y_names[0], int((~kept).sum()), classes)


def _read(role: str, given: Any) -> tuple[NDArray[Any], tuple[str, ...], NDArray[np.bool_]]:
    """The values with a row for each record, the columns' names, and which rows lack a value."""
    try:
        values = np.asarray(given)
    except ValueError:
        raise ValueError(f"{role} must have equally many values in each row") from None
    if values.ndim not in (1, 2) or not values.size or len(values) > MAX_RECORDS:
        raise ValueError(
            f"{role} must have a row for each of 2 to {MAX_RECORDS:,} records, not the shape {values.shape}"
        )
    if values.dtype.kind in "UT":
        # Among texts, NumPy would turn NaN into a word.
        values = np.asarray(given, dtype=object)
    if hasattr(given, "isna"):
        gaps = np.asarray(given.isna())
    elif values.dtype == object:
        gaps = np.vectorize(_is_missing, otypes=[bool])(values)
    else:
        gaps = (values != values) | np.ma.getmask(given)
    values, gaps = values.reshape(len(values), -1), gaps.reshape(len(values), -1)
    if values.dtype == object:
        # Unlike pandas' NA, this can be compared with the number that stands for a missing value.
        values = np.where(gaps, np.nan, values)
    return values, _names(role, given, values.shape[1]), np.asarray(gaps.any(axis=1))


def _is_missing(value: Any) -> bool:
    # pandas' NA is neither equal nor unequal to itself.
    return value is None or not isinstance(same := value == value, bool | np.bool_) or not same


def _names(role: str, given: Any, count: int) -> tuple[str, ...]:
    names = getattr(given, "columns", ()) if np.ndim(given) == 2 else [getattr(given, "name", None)]
    if len(names) == count and all(isinstance(name, str) and name for name in names):
        return tuple(map(str, names))
    return (role,) if count == 1 else tuple(f"{role}{number}" for number in range(1, count + 1))


def _numbers(column: NDArray[Any], name: str) -> Floats:
    try:
        if column.dtype.kind in "biufO":
            return column.astype(np.float64)
    except (TypeError, ValueError, OverflowError):
        pass
    kind = {"M": "dates", "m": "durations", "c": "complex numbers"}.get(column.dtype.kind, "text or objects")
    raise ValueError(f"column {quoted(name)} must hold real numbers, not {kind}")


def _numbers_or_labels(column: NDArray[Any], name: str) -> tuple[Floats, ClassNames | None]:
    try:
        return _numbers(column, name), None
    except ValueError:
        if not all(isinstance(each, str) for each in column):
            raise ValueError(f"column {quoted(name)} must hold only real numbers, or only text") from None
    labels, numbers = np.unique(column, return_inverse=True)
    if not 2 <= len(labels) <= MAX_CLASSES:
        raise ValueError(
            f"column {quoted(name)} must have 2 to {MAX_CLASSES} different labels, not {len(labels):,}"
        )
    return numbers.astype(np.float64), tuple(map(str, labels))

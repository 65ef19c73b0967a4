"""Numbers as the class reads them."""

import math
import re
from decimal import ROUND_FLOOR, Decimal


def tidy(text: str) -> str:
    """A formatted number with a true minus sign and a short exponent: 4.28e-05 becomes 4.28e−5."""
    if "e" in text:
        text = re.sub(r"e\+?(-?)0*(?=\d)", r"e\1", text)
    return text.replace("-", "−")


def short(value: float, digits: int = 6) -> str:
    """No trailing zeros: for settings and ticks."""
    if value == int(value) and abs(value) < 1e15:
        return tidy(f"{int(value):,}")
    return tidy(f"{value:,.{max(digits, _whole_digits(value)) if abs(value) < 1e9 else digits}g}")


def fixed(value: float, decimals: int) -> str:
    """Steady decimals for everyday sizes, and four digits that count for the rest."""
    if not math.isfinite(value):
        return "too large"
    size = abs(value)
    if size >= 1e6 or 0 < size < 10.0**-decimals:
        return tidy(f"{value:.2e}")
    spare = max(0, 5 - _whole_digits(value))
    return tidy(f"{value + 0.0:,.{min(decimals, spare)}f}")


def significant(value: float, digits: int) -> str:
    """So many digits that count, trailing zeros included: for measurements."""
    if not math.isfinite(value):
        return "too large"
    rounded = f"{value:.{digits - 1}e}"
    power = int(rounded.partition("e")[2])
    return tidy(f"{value + 0.0:,.{max(digits - 1 - power, 0)}f}" if -4 < power < 6 else rounded)


def round_down(value: float, digits: int) -> float:
    exact = Decimal(repr(float(value)))
    return float(exact.quantize(Decimal(1).scaleb(exact.adjusted() - digits + 1), ROUND_FLOOR))


def percent(share: float) -> str:
    """It reads 100% only for all, and 0% only for none."""
    return f"{min(max(share, 0.01), 0.99) if 0 < share < 1 else share:.0%}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def byte_size(count: int) -> str:
    size = float(count)
    for unit in ("B", "kB", "MB"):
        if size < 999.5:
            return f"{size:.3g} {unit}"
        size /= 1000
    return f"{size:.3g} GB"


def rough_duration(seconds: float) -> str:
    for unit, length in (("day", 86_400), ("hour", 3_600), ("minute", 60)):
        if seconds >= 1.5 * length:
            return "about " + counted(round(seconds / length), unit)
    return "about " + counted(max(1, round(seconds)), "second")


def _whole_digits(value: float) -> int:
    return len(str(int(abs(value))))

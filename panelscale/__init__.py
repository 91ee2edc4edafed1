"""Scale a stock factor panel for machine learning, with no look-ahead.

`scale` takes a frame, `Scaler` learns from one and applies that to others, and `load` opens a build's folder.
`factor_report` says which of a frame's factors work.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from panelscale.errors import InputError, InputWarning

if TYPE_CHECKING:
    from panelscale.api.report import FactorReport, factor_report
    from panelscale.api.scaler import Scaler, load, scale

__all__ = ["FactorReport", "InputError", "InputWarning", "Scaler", "factor_report", "load", "scale"]


def __getattr__(name: str) -> Any:
    """A build imports this package to say which others are missing, so it must import without them."""
    if name not in __all__:
        raise AttributeError(f"module 'panelscale' has no attribute '{name}'")
    module = "report" if name in ["FactorReport", "factor_report"] else "scaler"
    return getattr(import_module(f"panelscale.api.{module}"), name)


def __dir__() -> list[str]:
    return __all__

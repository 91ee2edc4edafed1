"""Scale a stock factor panel for machine learning, with no look-ahead.

`scale` takes a frame, `Scaler` learns from one and applies that to others, and `load` opens a build's folder.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from panelscale.errors import InputError, InputWarning

if TYPE_CHECKING:
    from panelscale.api.scaler import Scaler, load, scale

__all__ = ["InputError", "InputWarning", "Scaler", "load", "scale"]


def __getattr__(name: str) -> Any:
    """A build imports this package to say which others are missing, so it must import without them."""
    if name not in __all__:
        raise AttributeError(f"module 'panelscale' has no attribute '{name}'")
    return getattr(import_module("panelscale.api.scaler"), name)


def __dir__() -> list[str]:
    return __all__

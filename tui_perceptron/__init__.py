"""Watch a perceptron learn, step by step."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .api import Step, Trained, show, train
    from .core.errors import InputError

__all__ = ["InputError", "Step", "Trained", "show", "train"]


def __getattr__(name: str) -> object:
    """NumPy is imported on first use, so that `--version` and completion need not wait for it."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from . import api

    return getattr(api, name)

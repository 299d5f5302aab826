"""A two-layer backpropagation simulator. docs/simulator.md describes this API.

Each name is imported at its first use, so that importing one module does not load the rest.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from reference.activations import FUNNY_TANH as FUNNY_TANH
    from reference.activations import SIGMOID as SIGMOID
    from reference.backprop import Backprop as Backprop
    from reference.backprop import Run as Run
    from reference.cross_entropy import CrossEntropy as CrossEntropy
    from reference.errors import FormatError as FormatError
    from reference.files import read_weights as read_weights
    from reference.files import write_patterns as write_patterns
    from reference.files import write_weights as write_weights
    from reference.log import read_log as read_log
    from reference.log import write_log as write_log
    from reference.network import Network as Network
    from reference.network import Patterns as Patterns
    from reference.network import Sizes as Sizes
    from reference.pdpyflow import read_patterns as read_patterns
    from reference.preprocess import normalise as normalise
    from reference.preprocess import pca as pca
    from reference.seeded import train_seeds as train_seeds
    from reference.settings import Settings as Settings
    from reference.settings import TrainingError as TrainingError
    from reference.signals import Signals as Signals
    from reference.signals import signals_at as signals_at
    from reference.tc import tc_patterns as tc_patterns
    from reference.training import Training as Training
    from reference.training import train as train
    from reference.viewer import write_viewer as write_viewer

_EXPORTS = {
    "activations": ("FUNNY_TANH", "SIGMOID"),
    "backprop": ("Backprop", "Run"),
    "cross_entropy": ("CrossEntropy",),
    "errors": ("FormatError",),
    "files": ("read_weights", "write_patterns", "write_weights"),
    "log": ("read_log", "write_log"),
    "network": ("Network", "Patterns", "Sizes"),
    "pdpyflow": ("read_patterns",),
    "preprocess": ("normalise", "pca"),
    "seeded": ("train_seeds",),
    "settings": ("Settings", "TrainingError"),
    "signals": ("Signals", "signals_at"),
    "tc": ("tc_patterns",),
    "training": ("Training", "train"),
    "viewer": ("write_viewer",),
}
_HOMES = {name: module for module, names in _EXPORTS.items() for name in names}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from importlib import import_module

    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})

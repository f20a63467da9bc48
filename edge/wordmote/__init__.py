"""Offline text classification and word arithmetic from one small file."""

from .classifier import Classifier, load
from .description import describe
from .errors import BundleError, InputError, LimitError, MissingExtraError, WordmoteError
from .fixed import Vector
from .prediction import Prediction, Reason
from .vectors import Vectors, load_vectors

__all__ = [
    "BundleError",
    "Classifier",
    "InputError",
    "LimitError",
    "MissingExtraError",
    "Prediction",
    "Reason",
    "Vector",
    "Vectors",
    "WordmoteError",
    "describe",
    "load",
    "load_vectors",
]

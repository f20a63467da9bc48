"""Offline text classification, commands, topics and word arithmetic, from small model files."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .classifier import Classifier as Classifier
    from .classifier import load as load
    from .description import describe as describe
    from .encoder import encode as encode
    from .errors import BundleError as BundleError
    from .errors import InputError as InputError
    from .errors import LimitError as LimitError
    from .errors import MissingExtraError as MissingExtraError
    from .errors import WordmoteError as WordmoteError
    from .inbox.suggest import suggest as suggest
    from .inbox.topics import Topic as Topic
    from .inbox.topics import Topics as Topics
    from .inbox.topics import topics as topics
    from .learning.teach import learn as learn
    from .prediction import Answers as Answers
    from .prediction import Entity as Entity
    from .prediction import Prediction as Prediction
    from .prediction import Reason as Reason
    from .vectors.fixed import Vector as Vector
    from .vectors.words import Vectors as Vectors
    from .vectors.words import load_vectors as load_vectors

# A module is imported when one of its names is first used, so a program pays only for those.
_NAMES = {
    "classifier": "Classifier load",
    "description": "describe",
    "errors": "BundleError InputError LimitError MissingExtraError WordmoteError",
    "vectors.fixed": "Vector",
    "inbox.suggest": "suggest",
    "inbox.topics": "Topic Topics topics",
    "learning.teach": "learn",
    "prediction": "Entity Answers Prediction Reason",
    "encoder": "encode",
    "vectors.words": "Vectors load_vectors",
}
_MODULES = {name: module for module, names in _NAMES.items() for name in names.split()}

if not TYPE_CHECKING:
    __all__ = sorted(_MODULES)

    def __getattr__(name: str) -> Any:
        if name not in _MODULES:
            raise AttributeError(f"module 'wordmote' has no attribute '{name}'")
        value = globals()[name] = getattr(import_module(f".{_MODULES[name]}", __name__), name)
        return value

    def __dir__() -> list[str]:
        return __all__

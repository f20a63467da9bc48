"""The stages that every model shares: texts, tokens, rows, integers, features, outputs."""

from __future__ import annotations

from typing import TYPE_CHECKING

from . import limits
from .backends import open_backend
from .bundle.reader import Bundle
from .models import read_model
from .text.tokens import Tokeniser, Tokens
from .text.vocabulary import Vocabulary
from .vectors.features import EachWord, MeanOfWords
from .vectors.table import Table

if TYPE_CHECKING:
    from .models.encoder import Floats


class Pipeline:
    def __init__(self, bundle: Bundle, backend: str = "auto") -> None:
        self.model = read_model(bundle)
        facts = bundle.manifest.model
        self.tokeniser = Tokeniser(Vocabulary(bundle), not facts or facts.language != "other")
        self.features = (EachWord if self.model.encoder.reads_order else MeanOfWords)(Table(bundle))
        self.backend = open_backend(self.model, backend)

    def run(self, texts: list[str]) -> tuple[Tokens, Floats, Floats]:
        """One batch's tokens, and for each text the encoder's features and the model's outputs.

        A text past the limit, which comes alone, is read as empty.
        """
        if len(texts[0]) > limits.TEXT_CHARACTERS:
            texts = [""]
        tokens = self.tokeniser(texts)
        return tokens, *self.backend.run(*self.features(tokens))

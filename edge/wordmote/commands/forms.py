"""Which forms of text a label takes. The encoder's cues say which form a text has."""

import numpy as np

from ..arrays import Floats
from ..encoder import Encoder

FORMS = ("command", "wish", "phrase", "prohibition", "question", "statement", "complaint")
REQUESTS = 3  # the first forms, which every label takes


def columns(encoder: Encoder) -> slice | None:
    """Those of the forms among the encoder's outputs, if it has them."""
    if list(encoder.cues)[: len(FORMS)] != list(FORMS):
        return None
    return slice(encoder.cues[FORMS[0]], encoder.cues[FORMS[-1]] + 1)


def form_of(encoder: Encoder, text: str) -> str:
    """Any text is a command to an encoder with no forms, or one taught another language."""
    config = encoder.bundle.manifest.model
    if not (own := columns(encoder)) or (config and config.language == "other"):
        return FORMS[0]
    return FORMS[encoder.run([text])[2][0, own].argmax()]


def taken(refusals: list[int], width: int) -> Floats:
    """[forms, width]: 1 where a column takes a form, and otherwise 0."""
    bits = np.array([*refusals, *[0] * (width - len(refusals))], np.uint8)
    return 1 - np.unpackbits(bits[None], 0, len(FORMS), "little").astype(np.float32)

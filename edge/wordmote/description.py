"""What a bundle holds."""

from typing import Any

from .bundle.reader import Bundle, StrPath, shipped
from .classifier import Classifier
from .encoder import Encoder
from .heads.reader import read_head
from .models import read_model
from .text.vocabulary import Vocabulary
from .vectors.table import Table


def describe(path: StrPath | None = None) -> dict[str, Any]:
    """Check every byte of a bundle, and return its facts. The default is the shipped classifier."""
    bundle = Bundle(shipped("sentiment.mote") if path is None else path)
    bundle.verify()
    table, manifest = Table(bundle), bundle.manifest
    facts: dict[str, Any] = {
        "path": bundle.path,
        "format": manifest.format,
        "size": bundle.size,
        "parts": bundle.parts(),
        "words": len(Vocabulary(bundle)),
        "hashed_words": manifest.vocabulary.hashed or None,
        "dimensions": table.dimensions,
        "precision": table.precision,
        "codes": f"{table.books}x{1 << table.bits}" if table.books else None,
        "integer_bytes": table.basis.width,
    }
    if model := manifest.model:
        facts["model"] = read_model(bundle).encoder.kind
        if manifest.taught:
            facts["anchors"] = len(read_head(Encoder(bundle, "numpy")).anchors)
        if model.labels:
            facts["labels"] = list(model.labels)
            facts["out_of_scope"] = model.out_of_scope
            facts["multi_label"] = model.multi_label
            if "slots.schema" in bundle:
                slots = Classifier(bundle, "numpy").tagger
                facts["slots"] = slots and {x.name: x.description for x in slots.schema.slots}
    return facts | {"provenance": manifest.provenance}

"""What a bundle holds."""

from typing import Any

from .bundle import Bundle, StrPath, shipped
from .classifier import Classifier
from .lookup import Lookup
from .vocabulary import Vocabulary


def describe(path: StrPath | None = None) -> dict[str, Any]:
    """Check every byte of a bundle, and return its facts. The default is the shipped classifier."""
    bundle = Bundle(shipped("sentiment.mote") if path is None else path)
    bundle.verify()
    lookup = Lookup(bundle)
    facts = {
        "path": bundle.path,
        "format": bundle.manifest["format"],
        "size": bundle.size,
        "parts": bundle.parts(),
        "words": len(Vocabulary(bundle)),
        "dimensions": lookup.dimensions,
        "precision": lookup.precision,
        "codes": f"{lookup.books}x{1 << lookup.bits}" if lookup.books else None,
        "integer_bytes": lookup.storage.width,
    }
    if "model" in bundle.manifest:
        classifier = Classifier(bundle)
        facts["model"] = bundle.manifest["model"]["kind"]
        facts["labels"] = classifier.labels
        facts["out_of_scope"] = classifier.out_of_scope
        facts["backend"] = classifier.backend
    return facts | {"provenance": bundle.manifest.get("provenance")}

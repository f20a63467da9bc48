"""Reads and checks the head of a bundle that `learn` wrote."""

from typing import Any

import numpy as np

from .. import limits
from ..encoder import Encoder
from . import packing
from .correction import CorrectionHead
from .features import Featuriser
from .kernel import Head
from .learned import LearnedHead


def read_head(encoder: Encoder) -> Head:
    bundle, model = encoder.bundle, encoder.model
    config, labels = bundle.manifest.taught, len(bundle.manifest.labels)
    assert config and bundle.manifest.model
    if config.spelling is None:
        featuriser = Featuriser(encoder, config)
    else:
        from .format2 import Format2Featuriser

        featuriser = Format2Featuriser(encoder, config)
    multi_label = bundle.manifest.model.multi_label
    size = model.encoder.outputs + model.encoder.inputs if config.base else model.outputs
    columns = labels + (not multi_label)
    shapes = {
        "anchors": (config.anchors, size + featuriser.extra_dimensions),
        "weights": (config.anchors, columns),
        featuriser.weights_name: (config.buckets, columns),
    }
    if sum(a * b for a, b in shapes.values()) + config.matches * columns > limits.MODEL_BYTES:
        raise bundle.damaged("its taught head is too large")
    anchors, weights, term_weights = (
        packing.read(bundle, f"taught.{name}", shape, step)
        for (name, shape), step in zip(shapes.items(), config.steps, strict=True)
    )
    steepest = max(steepness for _, steepness in config.kernel)
    if steepest * np.linalg.norm(featuriser.directions(anchors), axis=1).max() > 65:
        raise bundle.damaged("its taught head holds impossible numbers")
    matches = {}
    if config.matches:
        keys = bundle.array("taught.fingerprints", "<u4", config.matches).tolist()
        marks = packing.read(bundle, "taught.matches", (config.matches, columns), 1)
        matches = {key: row.nonzero()[0].tolist() for key, row in zip(keys, marks, strict=True)}
    fields: dict[str, Any] = {
        "config": config,
        "featuriser": featuriser,
        "multi_label": multi_label,
        "anchors": anchors,
        "weights": weights,
        "term_weights": term_weights,
        "matches": matches,
    }
    if not config.base:
        return LearnedHead(**fields)
    if not config.inherited <= min(labels, model.outputs):
        raise bundle.damaged("its taught head does not fit its labels")
    centre, scale = (bundle.array(f"taught.{name}", "<f4", size) for name in ("centre", "scale"))
    if not np.abs([centre, scale]).max() < 1e9:
        raise bundle.damaged("its taught head holds impossible numbers")
    return CorrectionHead(**fields, centre=centre, scale=scale)

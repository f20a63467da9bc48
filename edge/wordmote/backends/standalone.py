"""A bundle's model as a graph for other programs to run."""

from typing import TYPE_CHECKING

from ..bundle.manifest import ModelFacts
from ..models import Model
from .graph import Graph, Value

if TYPE_CHECKING:
    from ..heads.kernel import Head


def add_model(
    graph: Graph, model: Model, facts: ModelFacts, rows: Value = None, head: "Head | None" = None
) -> Graph:
    """From `rows`, or else an input of that name, to `logits` and `probabilities`.

    A sentence encoder gives an `embedding` instead.
    """
    if rows is None:
        rows = graph.input("rows", ["texts", "tokens", model.encoder.inputs])
    outputs = head.graph(graph, rows) if head else model.graph(graph, rows)[1]
    shape = "texts", head.weights.shape[1] if head else model.outputs
    graph.output(outputs, "logits" if facts.labels else "embedding", shape)
    if facts.labels:
        probabilities = graph.apply("sigmoid" if facts.multi_label else "softmax", outputs)
        graph.output(probabilities, "probabilities", shape)
    return graph

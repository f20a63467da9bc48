"""The TFLite back end, on LiteRT or on its predecessor, tflite-runtime."""

import threading

from ..arrays import Floats
from ..graphs.tflite import TfliteGraph
from ..models import Model
from .runtime import Runtime

try:
    from ai_edge_litert.interpreter import Interpreter, OpResolverType
except ImportError:
    from tflite_runtime.interpreter import Interpreter, OpResolverType  # type: ignore[no-redef]


class TfliteBackend(Runtime):
    name = "tflite"

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self._thread = _Interpreter(self._written(TfliteGraph()))

    def _run(self, block: Floats) -> tuple[Floats, Floats]:
        return self._thread.run(block)


class _Interpreter(threading.local):
    """One for each thread, since it holds its input and output.

    A lock round a shared one would stay locked for ever in a process forked while it was held.
    """

    def __init__(self, model: bytes) -> None:
        self._interpreter = interpreter = Interpreter(
            model_content=model,
            num_threads=1,
            # The default delegate writes to standard error, and is slow to change shape.
            experimental_op_resolver_type=OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES,
        )
        self._rows = interpreter.get_input_details()[0]["index"]
        self._features, self._logits = (x["index"] for x in interpreter.get_output_details())
        self._shape: tuple[int, ...] = ()

    def run(self, block: Floats) -> tuple[Floats, Floats]:
        interpreter = self._interpreter
        if block.shape != self._shape:
            self._shape = ()
            interpreter.resize_tensor_input(self._rows, block.shape)
            interpreter.allocate_tensors()
            self._shape = block.shape
        interpreter.set_tensor(self._rows, block)
        interpreter.invoke()
        return interpreter.get_tensor(self._features), interpreter.get_tensor(self._logits)

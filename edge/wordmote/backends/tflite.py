"""The TFLite back end, on LiteRT or on its predecessor, tflite-runtime."""

import threading

from ..layers import Floats, Layer
from .runtime import Runtime
from .tflite_graph import STATE, tflite_model

try:
    from ai_edge_litert.interpreter import Interpreter, OpResolverType
except ImportError:
    from tflite_runtime.interpreter import Interpreter, OpResolverType


class TfliteBackend(Runtime):
    name = "tflite"

    def __init__(self, layers: list[Layer]) -> None:
        super().__init__(layers)
        self._lock = threading.Lock()  # an interpreter holds its input, state and output
        self._interpreter = interpreter = Interpreter(
            model_content=tflite_model(layers),
            num_threads=1,
            # The default delegate writes to standard error, and is slow to change shape.
            experimental_op_resolver_type=OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES,
        )
        tensors = {tensor["name"]: tensor["index"] for tensor in interpreter.get_tensor_details()}
        self._rows, self._logits = tensors["rows"], tensors["logits"]
        self._state = [index for name, index in tensors.items() if name.startswith(STATE)]
        self._shape: tuple[int, ...] = ()

    def _run(self, block: Floats) -> Floats:
        interpreter = self._interpreter
        with self._lock:
            if block.shape != self._shape:
                self._shape = ()
                interpreter.resize_tensor_input(self._rows, block.shape)
                for index in self._state:
                    size = self._layers[0].outputs // 2
                    interpreter.resize_tensor_input(index, (len(block), size))
                interpreter.allocate_tensors()
                self._shape = block.shape
            interpreter.reset_all_variables()
            interpreter.set_tensor(self._rows, block)
            interpreter.invoke()
            return interpreter.get_tensor(self._logits)

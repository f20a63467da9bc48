"""The ONNX Runtime back end."""

import os

from ..layers import Floats, Layer
from .onnx_graph import onnx_model
from .runtime import Runtime


class OnnxBackend(Runtime):
    name = "onnx"

    def __init__(self, layers: list[Layer]) -> None:
        # ONNX Runtime uploads telemetry unless it finds this when it is first imported.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime

        super().__init__(layers)
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_mem_pattern = False  # it would keep a plan for every shape that it sees
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(
            onnx_model(layers, probabilities=False), options, ["CPUExecutionProvider"]
        )

    def _run(self, block: Floats) -> Floats:
        return self._session.run(["logits"], {"rows": block})[0]

"""The ONNX Runtime back end."""

import os

from ..models import Model
from ..models.encoder import Floats
from .onnx_graph import OnnxGraph
from .runtime import OUTPUTS, Runtime


class OnnxBackend(Runtime):
    name = "onnx"

    def __init__(self, model: Model) -> None:
        # ONNX Runtime uploads telemetry unless it finds this when it is first imported.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime

        super().__init__(model)
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_mem_pattern = False  # it would keep a plan for every shape that it sees
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(
            self._written(OnnxGraph()), options, ["CPUExecutionProvider"]
        )

    def _run(self, block: Floats) -> tuple[Floats, Floats]:
        return self._session.run(OUTPUTS, {"rows": block})

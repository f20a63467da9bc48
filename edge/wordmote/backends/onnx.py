"""The ONNX Runtime back end."""

import os
import threading
import time

from ..arrays import Floats
from ..graphs.onnx import OnnxGraph
from ..models import Model
from .runtime import OUTPUTS, Runtime

# The runtime takes locks of its own, which would stay locked for ever in a process forked just
# then. So a fork waits for the threads that are inside it, and lets no other in.
_door, _inside = threading.RLock(), set[int]()


def _before_fork() -> None:
    _door.acquire()
    while _inside - {threading.get_ident()}:
        time.sleep(0.001)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_before_fork, after_in_parent=_door.release, after_in_child=_door.release
    )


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
        try:
            with _door:
                _inside.add(threading.get_ident())
            return self._session.run(OUTPUTS, {"rows": block})
        finally:
            _inside.discard(threading.get_ident())

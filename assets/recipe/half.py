"""Half precision, on the processors where it pays."""

import torch

HAS_BFLOAT16 = torch.cpu._is_avx512_bf16_supported()  # without, that is far slower than float32


def autocast() -> torch.autocast:
    return torch.autocast("cpu", torch.bfloat16, HAS_BFLOAT16)

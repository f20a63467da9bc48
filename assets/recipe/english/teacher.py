"""The large encoders whose embeddings the small one learns.

The strong one costs seven times as much, and pays only once the quick one has taught what it can.
"""

from itertools import groupby
from pathlib import Path

import half
import numpy as np
import torch
import transformers
from numpy.typing import NDArray
from tqdm import tqdm

QUICK, STRONG = "sentence-transformers/all-MiniLM-L6-v2", "sentence-transformers/all-mpnet-base-v2"
MIDDLE = "sentence-transformers/all-MiniLM-L12-v2"
SHARD = 20_000
BATCH_TOKENS = 768


def embeddings(texts: list[str], folder: Path, name: str = QUICK) -> NDArray[np.float16]:
    """Of length 1. They are kept in `folder`, a shard at a time, for a later run to use again."""
    folder.mkdir(parents=True, exist_ok=True)
    shards = {start: folder / f"{start:07}.npy" for start in range(0, len(texts), SHARD)}
    for start, path in tqdm(shards.items(), "asking the teacher", mininterval=60):
        if not path.exists():
            np.save(path, _embedded(texts[start : start + SHARD], name))
    return np.concatenate([np.load(path) for path in shards.values()])


@torch.inference_mode()
def _embedded(texts: list[str], name: str) -> NDArray[np.float16]:
    ids = transformers.AutoTokenizer.from_pretrained(name)(texts, truncation=True).input_ids
    model = transformers.AutoModel.from_pretrained(name, add_pooling_layer=False)
    if name != STRONG:  # Integers cost it 3 points of accuracy, and the others almost nothing.
        layers = {torch.nn.Linear: torch.ao.quantization.per_channel_dynamic_qconfig}
        model = torch.ao.quantization.quantize_dynamic(model, layers)
    elif half.HAS_BFLOAT16:
        model = model.bfloat16()
    result = np.zeros((len(texts), model.config.hidden_size), np.float16)
    order = sorted(range(len(ids)), key=lambda i: len(ids[i]))
    for length, group in groupby(order, lambda i: len(ids[i])):
        places = np.fromiter(group, np.intp)
        for batch in np.array_split(places, len(places) * length // BATCH_TOKENS + 1):
            states = model(torch.tensor([ids[i] for i in batch])).last_hidden_state
            result[batch] = torch.nn.functional.normalize(states.float().mean(1)).numpy()
    return result

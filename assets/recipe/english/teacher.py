"""The large encoder whose embeddings the small one learns."""

import torch
import transformers
from hardware import DEVICE, HALF
from sequences import Sequences, pieces
from torch import Tensor
from tqdm import tqdm

MODEL = "sentence-transformers/all-mpnet-base-v2"


@torch.no_grad()
def embeddings(texts: list[str]) -> Tensor:
    """Of length 1, in half precision."""
    rows = Sequences(texts, pieces(MODEL, 64))
    model = transformers.AutoModel.from_pretrained(MODEL, add_pooling_layer=False)
    model.to(DEVICE, HALF)
    found = torch.zeros(len(texts), model.config.hidden_size, dtype=torch.half, device=DEVICE)
    for batch in tqdm(rows.batches(8192, 65_536), "asking the teacher", mininterval=20):
        ids, mask = rows.padded(batch)
        states = model(ids, attention_mask=mask.long()).last_hidden_state * mask[..., None]
        found[batch.places] = torch.nn.functional.normalize(states.float().sum(1)).half()
    return found

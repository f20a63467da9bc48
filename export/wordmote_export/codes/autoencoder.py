"""Shu and Nakayama's Gumbel-softmax autoencoder, which gives the first codes."""

import torch
from torch import Tensor, nn
from torch.nn import functional

BATCH = 128
WIDEST_HIDDEN_LAYER = 512


def first_codes(rows: Tensor, weights: Tensor, books: int, size: int, steps: int) -> Tensor:
    """Train the autoencoder for `steps` batches and return its codes, uint8 [rows, books]."""
    dimensions = rows.shape[1]
    centre = rows.mean(0)
    spread = rows.var(0, correction=0).mean().sqrt().clamp(min=1e-12)
    hidden = min(books * size // 2, WIDEST_HIDDEN_LAYER)
    encoder = nn.Sequential(
        nn.Linear(dimensions, hidden),
        nn.Tanh(),
        nn.Linear(hidden, books * size),
        nn.Softplus(),
        nn.Unflatten(1, (books, size)),
    )
    decoder = nn.Linear(books * size, dimensions, bias=False)
    optimiser = torch.optim.Adam([*encoder.parameters(), *decoder.parameters()], 1e-2, fused=True)
    with torch.enable_grad():
        for _ in range(steps):
            picked = torch.randint(len(rows), (BATCH,))
            batch = (rows[picked] - centre) / spread
            choices = (torch.log(encoder(batch) + 1e-8) + gumbel(BATCH, books, size)).softmax(-1)
            errors = functional.mse_loss(decoder(choices.flatten(1)), batch, reduction="none")
            optimiser.zero_grad()
            (errors.mean(1) * weights[picked].sqrt()).mean().backward()
            optimiser.step()
    # Small results kept between large temporaries would pin the heap, so they go in one tensor.
    codes = torch.empty(len(rows), books, dtype=torch.uint8)
    with torch.no_grad():
        for part, chosen in zip(rows.split(1024), codes.split(1024), strict=True):
            chosen.copy_(encoder((part - centre) / spread).argmax(-1))
    return codes


def gumbel(*shape: int) -> Tensor:
    """Noise whose arg max, added to log-probabilities, is a draw from those probabilities."""
    return torch.rand(shape).clamp_(min=1e-20).log_().neg_().log_().neg_()

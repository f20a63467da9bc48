"""The encoder under its former name, until its callers have moved."""

from .encoder import Encoder

Pipeline = Encoder

"""Training a classifier and writing it as a bundle. `trainer.train` is the way in."""

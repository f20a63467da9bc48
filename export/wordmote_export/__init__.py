"""The workstation's side of wordmote: reading vectors, learning codes, and training."""

import os

# By default torch's threads spin while they wait for each other. With one other busy program on
# the machine, that makes training dozens of times slower. torch reads this when it is imported.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")

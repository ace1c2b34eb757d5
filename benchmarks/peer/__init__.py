"""The parts of `against_pytorch.py`. Only `ours` imports JAX, and only `model`, `theirs` and `learning` PyTorch."""

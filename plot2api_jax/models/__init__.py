"""Linen modules and checkpoint loaders: pure functions of parameters."""

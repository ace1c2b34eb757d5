"""Turns notebooks and knitted documents into a data folder, by reading their code and never running it."""

from plot2api_jax.harvest.collect import Summary, harvest

__all__ = ["Summary", "harvest"]

"""Pictures in, ranked APIs and code out. Nothing here imports TFDS, Grain, optax or Orbax."""

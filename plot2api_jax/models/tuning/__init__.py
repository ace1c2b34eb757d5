"""The ways to tune a pretrained backbone. `models/methods.py` gives them their names."""

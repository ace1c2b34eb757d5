"""Labelled pictures from generators and from documents."""

"""Draws SVG and PDF, and finds their text. Only a worker process runs this: a file can crash or stall the renderers."""

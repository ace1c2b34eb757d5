"""One module for each family of marks. Each has `read(plot) -> list[Series]`: the masks find, and the pixels measure."""

"""One module for each family of marks. In each, the masks find and the pixels measure."""

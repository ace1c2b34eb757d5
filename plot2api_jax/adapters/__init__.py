"""The adapter file format, and the adapters that ship."""

"""Bytes to values and values to bytes, with no I/O."""

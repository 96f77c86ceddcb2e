"""Screens that open over the tracer, a file each."""

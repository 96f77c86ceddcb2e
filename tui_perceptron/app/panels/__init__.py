"""The widgets of the tracer, a file each."""

"""The Python interface: the project's own models and runner, on a frame."""

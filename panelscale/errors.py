class InputError(ValueError):
    """Input or settings that panelscale refuses. The message gives the cause and the fix."""

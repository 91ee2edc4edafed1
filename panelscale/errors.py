class InputError(ValueError):
    """Input or settings that panelscale refuses. The message gives the cause and the fix."""


class InputWarning(UserWarning):
    """What a build would log or warn of: the numbers are as defined, but may not be as intended."""


class NotFittedError(ValueError, AttributeError):
    """As scikit-learn's of that name."""

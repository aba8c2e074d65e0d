"""The one exception for input that cannot be used."""


class InputError(ValueError):
    """A picture or a saved diagram cannot be read. The message is one line that names it and the cause."""

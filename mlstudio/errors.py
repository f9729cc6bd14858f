class InputError(Exception):
    """Something the user gave us cannot be used. The message is a whole sentence that names the cause."""

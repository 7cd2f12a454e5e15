"""The errors that a user can cause, each with a message that names the cause and the remedy."""


class InputError(ValueError):
    """Bad input of any kind. Nothing was changed."""


class ArgumentError(InputError, TypeError):
    """A function was given the wrong kind of argument."""


class UnknownActError(InputError):
    """A typed line is not made of this scenario's speech acts."""


class IllegalActError(InputError):
    """A speech act is well formed, but cannot be made now."""


class UnclearError(InputError):
    """A line could mean more than one thing. The message asks which."""

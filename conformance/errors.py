"""The two ways in which a command can stop without a verdict."""


class UsageError(Exception):
    """The arguments, or the files they name, are wrong. Exit status 2."""


class RunError(Exception):
    """A run did not complete, so it shows nothing about any module. Exit status 1."""

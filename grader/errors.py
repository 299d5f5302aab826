"""The one error that ends a command: the call, or a file that staff gave, is wrong."""


class GraderError(Exception):
    """Its message names the cause. The command prints it and exits with status 2."""

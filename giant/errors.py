"""The errors that reach users. Each message names the file, the place, the cause and the remedy."""


class GiantError(Exception):
    """A failure that is not the input's fault."""

    exit_code = 1


class InputError(GiantError):
    """Bad input or usage."""

    exit_code = 2


class MissingExtra(InputError):
    """An optional dependency is not installed."""

    def __init__(self, feature: str, extra: str) -> None:
        super().__init__(
            f'{feature} needs the {extra} extra. In the GIANT folder, run: pip install ".[{extra}]"'
        )

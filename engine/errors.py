"""What the engine raises for input that it cannot use."""


class OptionError(ValueError):
    """A search option is unknown or has a bad value. `path` leads to it: `("evaluation", "pieces")`."""

    def __init__(self, message: str, *path: str) -> None:
        super().__init__(message)
        self.path = path


class CombinationError(OptionError):
    """Each option is valid, but together they mean nothing, like minimax with killers."""

    def __init__(self, message: str, *path: str, fix: str = "") -> None:
        super().__init__(f"{message}; {fix}" if fix else message, *path)
        self.cause = message


class PluginError(OptionError):
    """A fault in a plug-in, found before a search or during one."""

    def __init__(self, file: str, line: int | None, cause: str) -> None:
        super().__init__(f"{file}, line {line}: {cause}" if line else f"{file}: {cause}", "plugin")
        self.file, self.line, self.cause = file, line, cause

    def __reduce__(self) -> tuple[type["PluginError"], tuple[str, int | None, str]]:
        return type(self), (self.file, self.line, self.cause)


class EndlessLoop(PluginError):
    """A search was stopped, or ran out of time, while one call of a plug-in went on and on."""


class PositionError(ValueError):
    """The board is not a position of standard chess, or has no move to search."""

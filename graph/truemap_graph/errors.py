"""The errors that reach users."""


class TruemapError(Exception):
    """Something could not be done. The message is one line naming the cause and the fix."""


class UnknownRefError(TruemapError):
    """A ref or an id names nothing, or several things. The message says what to try instead."""


class DocumentChangedError(TruemapError):
    """A file in `.truemap/` changed after a snapshot was taken, and before that read it."""

    def __init__(self, path: str) -> None:
        super().__init__(f"{path} changed while it was being read; try again")


class UnreadableError(TruemapError):
    """A file cannot be read or parsed. The message is the reason, without the path."""


class FormatError(TruemapError):
    """A file is not the document that it should be."""

    def __init__(self, message: str, line: int = 1) -> None:
        super().__init__(message)
        self.line = line

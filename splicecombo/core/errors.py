"""The failure that users can mend."""

from pathlib import Path


class InputError(ValueError):
    """Bad input, with the file and line where those are known."""

    def __init__(
        self, cause: str, path: Path | str | None = None, line: int | None = None
    ) -> None:
        place = f"{path}, line {line}" if line else path
        super().__init__(f"{place}: {cause}" if path else cause)

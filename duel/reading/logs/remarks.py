"""What the reader of a log has to tell: bad hands, and whatever it assumed or did not use."""

_FAULTS_SHOWN = 5


class Remarks:
    def __init__(self) -> None:
        self.faults = 0
        self.first_faults: list[tuple[int, str]] = []
        self.notes: list[str] = []
        self._counted: dict[str, tuple[int, int]] = {}

    def reject(self, line: int, cause: object, times: int = 1) -> None:
        """Count a bad hand, and keep the first few."""
        self.faults += times
        first = self.first_faults
        if len(first) < _FAULTS_SHOWN or line < first[-1][0]:
            self.first_faults = sorted([*first, (line, str(cause))])[:_FAULTS_SHOWN]

    def count(self, what: str, line: int, times: int = 1) -> None:
        """Count one more case of something that gets a single note."""
        before, first = self._counted.get(what, (0, line))
        self._counted[what] = before + times, min(first, line)

    def all_notes(self) -> list[str]:
        return self.notes + [
            f"{what}: {times:,} ({'the first ' * (times > 1)}on line {line})."
            for what, (times, line) in self._counted.items()
        ]

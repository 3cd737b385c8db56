"""Errors whose message is meant for the user."""

from collections.abc import Iterable
from typing import NamedTuple

SHOWN_PROBLEMS = 30


class SamewareError(Exception):
    """Something that the user can put right. The command line prints it without a traceback."""


class Problem(NamedTuple):
    file: str
    line: int | None
    cause: str

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}: {self.cause}" if self.line else f"{self.file}: {self.cause}"


class InputError(SamewareError):
    """Everything that is wrong with the input, together."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = sorted(problems, key=lambda problem: (problem.file, problem.line or float("inf")))
        super().__init__(self.problems)

    def __str__(self) -> str:
        lines = [str(problem) for problem in self.problems[:SHOWN_PROBLEMS]]
        if len(self.problems) > SHOWN_PROBLEMS:
            lines.append(f"... and {len(self.problems) - SHOWN_PROBLEMS:,} more")
        return "\n".join(lines)


def refusal(file: object, cause: str, line: int | None = None) -> InputError:
    return InputError([Problem(str(file), line, cause)])

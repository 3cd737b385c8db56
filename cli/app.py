"""The application object that the commands register with."""

import sys
from dataclasses import asdict
from typing import Annotated, Any

from cyclopts import App, Parameter

from ..tasks.settings import Common, Settings


def _version() -> str:
    from importlib.metadata import version

    return version("sameware")


app = App(
    name="sameware",
    help="Group the software mentions of research papers into entities.",
    version=_version,
    help_format="plaintext",
    suppress_keyboard_interrupt=False,
    default_parameter=Parameter(negative=()),
)

SettingsOptions = Annotated[Settings | None, Parameter(name="*", group="Settings")]
CommonOptions = Annotated[Common | None, Parameter(name="*", group="Settings")]


def keywords(settings: Any) -> dict[str, Any]:
    """Only the options that were typed, so that a default never overrides a settings file."""
    typed = {word[2:].partition("=")[0].replace("-", "_") for word in sys.argv if word.startswith("--")}
    return {name: value for name, value in asdict(settings).items() if name in typed} if settings else {}

"""The application object that the commands register with."""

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
    return asdict(settings) if settings else {}

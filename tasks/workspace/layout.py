"""Where a workspace keeps what, and its settings."""

import json
import tomllib
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from ..errors import SamewareError, refusal
from ..files import check_format, replacing
from ..settings import Settings, parse, require

FORMAT = 1
CONFIG = "sameware.toml"
ALWAYS_WRITTEN = ("method", "threshold", "keep", "block_seconds", "block_memory_gib")


@dataclass(frozen=True, kw_only=True)
class WorkspaceSettings(Settings):
    kb: Path | None = None
    keep: int = 10  # results, the current one among them
    settle_seconds: float = 1.0  # how long a file must stay unchanged before it is read

    def __post_init__(self) -> None:
        super().__post_init__()
        require(self.keep >= 1, "keep", "must be 1 or more")
        require(self.settle_seconds >= 0, "settle_seconds", "must be 0 or more")


class Workspace:
    def __init__(self, folder: str | Path) -> None:
        self.root = Path(folder).resolve()
        self.config, self.decisions = self.root / CONFIG, self.root / "decisions.csv"
        self.inbox, self.current = self.root / "inbox", self.root / "current"
        self.results, self.pinned, self.state = self.root / "results", self.root / "pinned", self.root / "state"

    @classmethod
    def open(cls, folder: str | Path) -> "Workspace":
        workspace = cls(folder)
        if not workspace.config.is_file():
            raise refusal(folder, f"not a workspace: there is no {CONFIG}. Make one with `sameware init`")
        workspace._values()
        return workspace

    def create(self, settings: WorkspaceSettings) -> None:
        if self.config.exists():
            raise refusal(self.root, f"is a workspace already; its settings are in {CONFIG}")
        if taken := [path.name for path in (self.current, self.results, self.pinned, self.state) if path.exists()]:
            raise refusal(self.root, f"holds {', '.join(taken)}, which a workspace would take over; name a new folder")
        self.inbox.mkdir(parents=True, exist_ok=True)
        if not self.decisions.exists():
            self.decisions.write_text("a,b,decision,note\n", encoding="utf-8")
        defaults, values = asdict(WorkspaceSettings()), asdict(settings)
        chosen = {name: value for name, value in values.items() if value != defaults[name] or name in ALWAYS_WRITTEN}
        lines = [f"{name} = {json.dumps(value, default=str, ensure_ascii=False)}" for name, value in chosen.items()]
        with replacing(self.config) as scratch:
            scratch.write_text("\n".join([f"format_version = {FORMAT}", "", *lines, ""]), encoding="utf-8")

    def settings(self, overrides: Mapping[str, Any] | None = None) -> WorkspaceSettings:
        """Read anew each time, so that a retry sees changed limits. Paths are relative to the workspace."""
        values = self._values()
        for name in ("kb", "scorer", "model"):
            if isinstance(value := values.get(name), str):
                path = self.root / Path(value).expanduser()
                values[name] = str(path) if name != "model" or path.is_dir() else value
        try:
            parse(WorkspaceSettings, values)
        except SamewareError as error:
            raise refusal(self.config, str(error)) from None
        return parse(WorkspaceSettings, values | dict(overrides or {}))

    def _values(self) -> dict[str, Any]:
        try:
            values = tomllib.loads(self.config.read_text(encoding="utf-8-sig"))
            version = int(values.pop("format_version", FORMAT))
        except ValueError as error:
            raise refusal(self.config, f"broken TOML: {error}") from None
        check_format(self.config, "workspace", version, FORMAT)
        return values

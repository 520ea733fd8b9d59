"""What a saved search was asked to do. This is the first line of its journal."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Settings:
    """Only JSON types, with costs as exact strings. `command` is None in manual mode."""

    id: str
    folder: str
    values: dict[str, Any]
    eggs: int | None
    pass_cost: str
    fail_cost: str
    command: list[str] | None = None
    learn_costs: bool = False
    max_trials: int | None = None
    repeat: int = 1
    jobs: int = 1
    timeout: float | None = None
    setup: str | None = None
    recover: str | None = None
    fail_codes: list[int] = field(default_factory=list)
    on_crash: str | None = None

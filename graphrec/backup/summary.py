"""What a backup or a restore reports."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Summary:
    created_at: str  # When the backup was taken.
    database: str  # The address that was read or written.
    nodes: int
    relationships: int
    model: int | None
    notes: list[str]

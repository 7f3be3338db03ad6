"""The shop's dates. They are fixed, so that a seed gives the same files on any day."""

from datetime import UTC, datetime, timedelta

OPENING = datetime(2025, 3, 3, tzinfo=UTC)
DAYS = 90
TEST_FROM = OPENING + timedelta(days=81)


def split_at(moment: datetime) -> str:
    """One cut for looks and events, so that no training row names a held-out look."""
    return "test" if moment >= TEST_FROM else ""


def iso(moment: datetime) -> str:
    return moment.strftime("%Y-%m-%dT%H:%M:%SZ")

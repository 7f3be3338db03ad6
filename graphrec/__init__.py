"""graphrec: what goes with what, for whom, and why."""

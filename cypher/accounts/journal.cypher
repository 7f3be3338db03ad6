// A page of the journal, newest first. $kind: or null; $skip; $limit.
RETURN COUNT { (entry:JournalEntry) WHERE entry.kind = coalesce($kind, entry.kind) } AS total,
  COLLECT {
    MATCH (entry:JournalEntry) WHERE entry.at IS NOT NULL AND entry.kind = coalesce($kind, entry.kind)
    RETURN entry {.at, .kind, .who, .text} ORDER BY entry.at DESC SKIP $skip LIMIT $limit
  } AS rows

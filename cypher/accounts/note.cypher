// Add to the journal, and drop some entries from before $oldest. $kind; $who; $text.
CREATE (:JournalEntry {at: datetime.realtime(), kind: $kind, who: $who, text: $text})
WITH true AS noted
MATCH (old:JournalEntry) WHERE old.at < $oldest
WITH old LIMIT 20
DELETE old

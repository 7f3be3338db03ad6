// Move the "now" of reasons/popular_now forward to $at, in epoch ms.
MATCH (state:Graphrec {id: 'state'})
WHERE state.newest_event IS NULL OR state.newest_event.epochMillis < $at
SET state.newest_event = datetime({epochMillis: $at})

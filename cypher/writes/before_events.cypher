// Make and lock the events' users, so that one user's writes take turns, and say what is stored.
// $users: ids, sorted. $rows: [{user, digest, item, outfit, key, event_id}], where `key` is the
// stored form of the caller's `event_id`. A file's event has its event_id as its key.
// Plan once.
CALL () {
  UNWIND $users AS id
  MERGE (user:User {id: id})
  SET user._lock = true REMOVE user._lock
}
WITH COLLECT { MATCH (state:Graphrec {id: 'state'}) RETURN state.newest_event }[0] AS newest
UNWIND $rows AS row
CALL (row) {
  UNWIND [key IN [row.key, row.event_id] WHERE row.event_id IS NOT NULL OR key = row.key] AS key
  CALL (key) {
    MATCH ()-[event:VIEWED {key: key}]->() RETURN event UNION ALL
    MATCH ()-[event:LIKED {key: key}]->() RETURN event UNION ALL
    MATCH ()-[event:DISLIKED {key: key}]->() RETURN event UNION ALL
    MATCH ()-[event:CARTED {key: key}]->() RETURN event UNION ALL
    MATCH ()-[event:PURCHASED {key: key}]->() RETURN event
  }
  WITH event, endNode(event) AS target
  WHERE key = row.key OR startNode(event).id = row.user
  RETURN collect(event {
    .order_id, .visit_id, .rating, type: type(event), at: event.at.epochMillis,
    item: CASE WHEN target:Item THEN target.id END,
    outfit: CASE WHEN target:Outfit THEN target.id END
  })[0] AS stored
}
OPTIONAL MATCH (item:Item {id: row.item})
OPTIONAL MATCH (outfit:Outfit {id: row.outfit})
OPTIONAL MATCH (erasure:GraphrecErasure {digest: row.digest})
RETURN row.key AS key, stored, erasure.at.epochMillis AS erased_at, newest.epochMillis AS newest,
  item IS NOT NULL OR (outfit IS NOT NULL AND (
    outfit.private IS NULL OR row.user IN [(outfit)<-[:CREATED]-(maker) | maker.id]
  )) AS found

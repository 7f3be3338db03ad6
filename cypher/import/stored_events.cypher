// The digests of those events that are stored already. $keys: event keys.
// $ends: give instead the ids that their user has had, and their target's.
// Most shops have few of the types, and counting a type costs nothing.
CALL () {
  MATCH ()-[one:VIEWED]->() WITH count(one) AS stored WHERE stored > 0
  UNWIND $keys AS key MATCH ()-[event:VIEWED {key: key}]->() RETURN event
  UNION ALL
  MATCH ()-[one:LIKED]->() WITH count(one) AS stored WHERE stored > 0
  UNWIND $keys AS key MATCH ()-[event:LIKED {key: key}]->() RETURN event
  UNION ALL
  MATCH ()-[one:DISLIKED]->() WITH count(one) AS stored WHERE stored > 0
  UNWIND $keys AS key MATCH ()-[event:DISLIKED {key: key}]->() RETURN event
  UNION ALL
  MATCH ()-[one:CARTED]->() WITH count(one) AS stored WHERE stored > 0
  UNWIND $keys AS key MATCH ()-[event:CARTED {key: key}]->() RETURN event
  UNION ALL
  MATCH ()-[one:PURCHASED]->() WITH count(one) AS stored WHERE stored > 0
  UNWIND $keys AS key MATCH ()-[event:PURCHASED {key: key}]->() RETURN event
  UNION ALL
  MATCH ()-[one:TEST_EVENT]->() WITH count(one) AS stored WHERE stored > 0
  UNWIND $keys AS key MATCH ()-[event:TEST_EVENT {key: key}]->() RETURN event
}
RETURN collect(CASE WHEN $ends = true
  THEN [event.key, [startNode(event).id] + coalesce(startNode(event).joined, []), endNode(event).id]
  ELSE [event.key, event.digest] END) AS stored

// The digests of those events that are stored already. $keys: event keys.
UNWIND $keys AS key
CALL (key) {
  MATCH ()-[event:VIEWED {key: key}]->() RETURN event UNION ALL
  MATCH ()-[event:LIKED {key: key}]->() RETURN event UNION ALL
  MATCH ()-[event:DISLIKED {key: key}]->() RETURN event UNION ALL
  MATCH ()-[event:CARTED {key: key}]->() RETURN event UNION ALL
  MATCH ()-[event:PURCHASED {key: key}]->() RETURN event UNION ALL
  MATCH ()-[event:TEST_EVENT {key: key}]->() RETURN event
}
RETURN collect([key, event.digest]) AS stored

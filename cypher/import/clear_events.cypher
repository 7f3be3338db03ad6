// Remove events before their changed rows are written. $keys: event keys.
UNWIND $keys AS key
CALL (key) {
  MATCH ()-[event:VIEWED {key: key}]->() RETURN event UNION ALL
  MATCH ()-[event:LIKED {key: key}]->() RETURN event UNION ALL
  MATCH ()-[event:DISLIKED {key: key}]->() RETURN event UNION ALL
  MATCH ()-[event:CARTED {key: key}]->() RETURN event UNION ALL
  MATCH ()-[event:PURCHASED {key: key}]->() RETURN event UNION ALL
  MATCH ()-[event:TEST_EVENT {key: key}]->() RETURN event
}
DELETE event

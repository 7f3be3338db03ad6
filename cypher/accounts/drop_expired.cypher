// Drop some logins and counts of attempts that have run out. $now.
CALL () {
  MATCH (old:Session) WHERE old.until < $now RETURN old LIMIT 100
  UNION ALL
  MATCH (old:Throttle) WHERE old.until < $now RETURN old LIMIT 100
}
DETACH DELETE old

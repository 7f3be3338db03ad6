// Count an attempt, from one again if the period is over. $key; $now; $until: a new period's end.
MERGE (throttle:Throttle {key_hash: $key})
SET throttle._lock = true REMOVE throttle._lock
WITH throttle, coalesce(throttle.until > $now, false) AS running
SET throttle.attempts = CASE WHEN running THEN throttle.attempts + 1 ELSE 1 END,
    throttle.until = CASE WHEN running THEN throttle.until ELSE $until END
RETURN throttle.attempts AS attempts, throttle.until AS until

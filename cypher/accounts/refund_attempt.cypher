// Take back one attempt. $key.
MATCH (throttle:Throttle {key_hash: $key})
SET throttle.attempts = throttle.attempts - 1

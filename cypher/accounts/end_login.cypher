// Log out. $token_hash.
MATCH (session:Session {token_hash: $token_hash})
DETACH DELETE session

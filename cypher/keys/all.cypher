// Every API key, revoked or not, oldest first.
MATCH (key:ApiKey)
RETURN key.id AS id, key.name AS name, key.scopes AS scopes, key.origins AS origins,
  key.created_at.epochMillis AS created_at, key.revoked_at.epochMillis AS revoked_at,
  key.secret_hash AS secret_hash
ORDER BY created_at, id

// Revoke the API key $id. One that is already revoked keeps its time.
MATCH (key:ApiKey {id: $id})
SET key.revoked_at = coalesce(key.revoked_at, datetime())
RETURN key.id AS id

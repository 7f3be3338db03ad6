// Store the API key $id with its $properties: name, scopes, origins, secret_hash and created_at.
MERGE (key:ApiKey {id: $id})
ON CREATE SET key += $properties

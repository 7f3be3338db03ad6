// Start a login; no row if the account is disabled, or its password has changed since it was checked.
// $user; $password_hash; $token_hash; $until: a time.
MATCH (user:User {id: $user})-[:OWNS]->(account:Account)
SET account._lock = true REMOVE account._lock
WITH user, account WHERE NOT account.disabled AND account.password_hash = $password_hash
SET account.last_login = datetime()
CREATE (user)-[:OWNS]->(:Session {token_hash: $token_hash, until: $until})
RETURN user.id AS user

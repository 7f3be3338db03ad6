// Make an account and its user; no row if the address is taken.
// $user: a new id; $email; $properties: {name, role, password_hash}.
MERGE (account:Account {email: $email})
WITH account WHERE account.created_at IS NULL
SET account += $properties, account.disabled = false, account.created_at = datetime()
CREATE (user:User {id: $user})-[:OWNS]->(account)
RETURN user.id AS user, properties(account) AS account

// The administrators who can log in. It locks them, so that two cannot disable each other at once.
MATCH (user:User)-[:OWNS]->(account:Account {role: 'admin'})
WITH user, account ORDER BY account.email
SET account._lock = true REMOVE account._lock
WITH user, account WHERE NOT account.disabled
RETURN collect(user.id) AS users

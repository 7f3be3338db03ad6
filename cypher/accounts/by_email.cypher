// The account with this address. $email.
MATCH (user:User)-[:OWNS]->(account:Account {email: $email})
RETURN user.id AS user, properties(account) AS account

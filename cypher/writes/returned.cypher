// Mark the users who were erased and have come back, so that no older model knows them.
// $rows: user ids.
MATCH (user:User) WHERE user.id IN $rows
SET user.returned = true

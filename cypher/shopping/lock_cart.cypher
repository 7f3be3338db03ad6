// Take turns with other changes to a user's cart. $user.
MATCH (user:User {id: $user})
SET user._lock = true REMOVE user._lock

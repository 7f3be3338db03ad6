// Remove users who are nothing but an id, as happens when all their rows move to another split.
MATCH (user:User|TestUser)
WHERE NOT EXISTS { (user)--() } AND keys(user) = ['id']
DELETE user

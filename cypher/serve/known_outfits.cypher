// For each known user, the outfits that lists leave out. $users: user ids.
MATCH (user:User) WHERE user.id IN $users
RETURN user.id AS user,
  [(user)-[:LIKED|DISLIKED|PURCHASED|CREATED]->(outfit:Outfit) | outfit.id] AS outfits

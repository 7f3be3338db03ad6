// For each known user, the items that lists leave out. $users: user ids.
MATCH (user:User) WHERE user.id IN $users
RETURN user.id AS user,
  [(user)-[:PURCHASED]->(item:Item) | item.id]
    + [(user)-[:PURCHASED]->(:Outfit)-[:CONTAINS]->(item) | item.id] AS bought,
  [(user)-[:DISLIKED]->(item:Item) | item.id] AS disliked

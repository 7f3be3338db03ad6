// Remove the item $id with its sizes and events, and the outfits that are no look without it.
// The others lose their digest, so that an import which brings the item back mends them.
MATCH (item:Item {id: $id})
WITH item,
  [(item)-[:HAS_VARIANT]->(size) | size] AS sizes,
  [(item)-[:IN_CATEGORY]->(category) WHERE COUNT { (category)--() } = 1 | category] AS emptied,
  [(outfit:Outfit|TestOutfit)-->(item) | outfit] AS outfits,
  COLLECT { MATCH (user:User)-->(item) RETURN user.id
            UNION MATCH (user:User)-->(:Outfit)-->(item) RETURN user.id } AS users
WITH item, sizes, emptied, outfits, users,
  [outfit IN outfits WHERE COUNT { (outfit)-->(:Item) } <= 2] AS broken
FOREACH (outfit IN outfits | SET outfit.digest = 0)
FOREACH (node IN sizes + emptied + broken + item | DETACH DELETE node)
RETURN users

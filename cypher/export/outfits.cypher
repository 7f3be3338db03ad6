// A page of outfits, each with its creator and its items. Paged like export/items.
MATCH (outfit:Outfit) WHERE outfit.id > $after
WITH outfit ORDER BY outfit.id LIMIT $limit
WITH max(outfit.id) AS last,
  collect([outfit.id, head([(outfit)<-[:CREATED]-(user:User) | user.id]),
           [(outfit)-[:CONTAINS]->(item:Item) | item.id],
           outfit.created_at.epochSeconds, outfit.split]) AS rows
RETURN last, rows, ['id', 'user', 'items', 'at', 'split'] AS columns

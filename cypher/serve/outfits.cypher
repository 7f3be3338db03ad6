// A page of the outfits that everyone may see, with their items. Paged like export/items.
MATCH (outfit:Outfit) WHERE outfit.id > $after
WITH outfit ORDER BY outfit.id LIMIT $limit
WITH max(outfit.id) AS last,
  collect([outfit.id, [(outfit)-[:CONTAINS]->(item:Item) | item.id]]) AS rows
RETURN last, rows, ['id', 'items'] AS columns

// A page of held-out outfits, each with its creator and its items. Paged like export/items.
MATCH (outfit:TestOutfit) WHERE outfit.id > $after
WITH outfit ORDER BY outfit.id LIMIT $limit
WITH max(outfit.id) AS last,
  collect([outfit.id, head([(outfit)<-[:TEST_CREATED]-(user) | user.id]),
           [(outfit)-[:TEST_CONTAINS]->(item) | item.id]]) AS rows
RETURN last, rows, ['id', 'user', 'items'] AS columns

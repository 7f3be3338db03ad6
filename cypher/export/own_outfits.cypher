// The pieces of a page of outfits, for outfits.csv. Paged like export/items.
// Held-out ones keep their split, so that an import sets them apart again.
CALL () {
  MATCH (outfit:Outfit) WHERE outfit.id > $after RETURN outfit ORDER BY outfit.id LIMIT $limit
  UNION ALL
  MATCH (outfit:TestOutfit) WHERE outfit.id > $after RETURN outfit ORDER BY outfit.id LIMIT $limit
}
WITH outfit.id AS id, collect(outfit) AS namesakes ORDER BY id LIMIT $limit
UNWIND namesakes AS outfit
OPTIONAL MATCH (outfit)-[:CONTAINS|TEST_CONTAINS]->(item:Item)
WITH id, outfit, item ORDER BY id, item.id
RETURN max(id) AS last,
  collect(CASE WHEN item IS NOT NULL THEN outfit {
    .split, .source, outfit_id: id, item_id: item.id, created_at: outfit.created_at.epochMillis,
    user_id: head([(outfit)<-[:CREATED|TEST_CREATED]-(user) | user.id])
  } END) AS rows

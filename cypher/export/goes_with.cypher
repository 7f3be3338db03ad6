// The live model's pairings for a page of items. Paged like export/items.
MATCH (item:Item) WHERE item.id > $after
WITH item ORDER BY item.id LIMIT $limit
OPTIONAL MATCH (item)-[pairing:GOES_WITH]->(other:Item)
WITH max(item.id) AS last,
  collect(CASE WHEN other IS NOT NULL THEN [item.id, other.id, pairing.score] END) AS rows
RETURN last, rows, ['item', 'other', 'score'] AS columns

// The attributes of a page of items. Paged like export/items.
MATCH (item:Item) WHERE item.id > $after
WITH item ORDER BY item.id LIMIT $limit
OPTIONAL MATCH (item)-[has:HAS_ATTRIBUTE]->(value:AttributeValue)
WITH max(item.id) AS last,
  collect(CASE WHEN has IS NOT NULL THEN
    [item.id, value.kind, value.name, has.source, has.method] END) AS rows
RETURN last, rows, ['item', 'kind', 'name', 'source', 'method'] AS columns

// Attributes as 'kind:name', and sizes with whether each can be bought. For items as in serve/shelf.
CALL () {
  MATCH (item:Item) WHERE item.id > $after
  RETURN item ORDER BY item.id LIMIT $limit
  UNION ALL
  MATCH (item:Item) WHERE item.id IN $ids
  RETURN item
}
WITH max(item.id) AS last,
  collect([item.id,
           [(item)-[:HAS_ATTRIBUTE]->(value) | value.kind + ':' + value.name],
           [(item)-[:HAS_VARIANT]->(size) WHERE size.gone IS NULL AND size.size <> ''
             | [size.size, coalesce(size.available, size.stock > 0, true)]]]) AS rows
RETURN last, rows, ['id', 'attributes', 'sizes'] AS columns

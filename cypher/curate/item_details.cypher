// An item's words, attributes and sizes. $id: its id.
MATCH (item:Item {id: $id})
RETURN item.description AS description, item.brand AS brand,
  COLLECT {
    MATCH (item)-[has:HAS_ATTRIBUTE]->(value)
    RETURN {kind: value.kind, name: value.name, source: coalesce(has.source, 'manual')}
  } AS attributes,
  COLLECT {
    MATCH (item)-[:HAS_VARIANT]->(variant)
    RETURN variant {.sku, .size, .stock} ORDER BY variant.sku LIMIT 100
  } AS variants

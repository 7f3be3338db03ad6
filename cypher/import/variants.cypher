// Add or update sizes. An item is in stock while one of its sizes can be bought: `available`
// says so, or else the stock, or nothing is known. $rows: [{item, sku, properties}].
UNWIND $rows AS row
MATCH (item:Item {id: row.item})
MERGE (item)-[:HAS_VARIANT]->(variant:Variant {sku: row.sku})
SET variant += row.properties, variant.gone = null
WITH DISTINCT item
SET item.in_stock = EXISTS {
  (item)-[:HAS_VARIANT]->(size) WHERE size.gone IS NULL AND coalesce(size.available, size.stock > 0, true)
}

// Add or update sizes. An item is in stock unless every one of its sizes has run out.
// $rows: [{item, sku, properties}].
UNWIND $rows AS row
MATCH (item:Item {id: row.item})
MERGE (item)-[:HAS_VARIANT]->(variant:Variant {sku: row.sku})
SET variant += row.properties
WITH DISTINCT item
SET item.in_stock = EXISTS { (item)-[:HAS_VARIANT]->(size) WHERE coalesce(size.stock, 1) > 0 }

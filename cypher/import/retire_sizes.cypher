// Mark the sizes that an item no longer has, and judge its stock as import/variants does.
// $rows: [[item id, the SKUs that it has]].
UNWIND $rows AS row
MATCH (item:Item {id: row[0]})-[:HAS_VARIANT]->(variant)
WHERE NOT variant.sku IN row[1] AND variant.gone IS NULL
SET variant.gone = true
WITH DISTINCT item
SET item.in_stock = EXISTS {
  (item)-[:HAS_VARIANT]->(size) WHERE size.gone IS NULL AND coalesce(size.available, size.stock > 0, true)
}

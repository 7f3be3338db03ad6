// Say whether whole items are in stock, until a size's stock is next written. None is while all its
// sizes are sold out. $rows: [[item id, whether it is, its stock or null]].
UNWIND $rows AS row
MATCH (item:Item {id: row[0]})
// A file's stock for an item without sizes is kept as that of a size with the item's id.
FOREACH (only IN [(item)-[:HAS_VARIANT]->(size {sku: item.id}) WHERE row[2] IS NOT NULL | size] |
  SET only.stock = row[2], only.available = null)
WITH item, row
SET item.in_stock = row[1] AND (NOT EXISTS { (item)-[:HAS_VARIANT]->() } OR EXISTS {
  (item)-[:HAS_VARIANT]->(size) WHERE size.gone IS NULL AND coalesce(size.available, size.stock > 0, true)
})

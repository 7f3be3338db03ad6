// Put each item in its one category, or in none. $rows: [[item id, category name or null]].
UNWIND $rows AS row
MATCH (item:Item {id: row[0]})
CALL (item, row) {
  MATCH (item)-[old:IN_CATEGORY]->(category)
  WHERE row[1] IS NULL OR category.name <> row[1]
  DELETE old
  WITH category WHERE NOT EXISTS { (category)--() }
  DELETE category
}
WITH row[1] AS name, collect(item) AS items WHERE name IS NOT NULL
MERGE (category:Category {name: name})
FOREACH (item IN items | MERGE (item)-[:IN_CATEGORY]->(category))

// Add or update items. $rows: [[id, the properties that change]]; listed_at is in epoch ms.
UNWIND $rows AS row
MERGE (item:Item {id: row[0]})
SET item += row[1], item.placeholder = null
WITH item, row[1].listed_at AS listed_at WHERE listed_at IS NOT NULL
SET item.listed_at = datetime({epochMillis: listed_at})

// Add or update items. $rows: [[id, the properties that change]]; listed_at is in epoch ms.
// A hidden item stays unavailable; see writes/hide_item.
UNWIND $rows AS row
MERGE (item:Item {id: row[0]})
SET item += row[1], item.placeholder = null
FOREACH (_ IN CASE WHEN item.hidden AND row[1].available IS NOT NULL THEN [1] END |
  SET item.available_if_shown = row[1].available, item.available = false)
WITH item, row[1].listed_at AS listed_at WHERE listed_at IS NOT NULL
SET item.listed_at = datetime({epochMillis: listed_at})

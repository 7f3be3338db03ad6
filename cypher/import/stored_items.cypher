// The properties of those items that are stored already, in a file's terms. $ids: item ids.
// Each is locked first, so that two writers do not take each other's values for manual edits.
UNWIND $ids AS id
MATCH (item:Item {id: id})
SET item._lock = true REMOVE item._lock
WITH item
RETURN collect(item {
  .*, listed_at: item.listed_at.epochMillis,
  available: coalesce(item.available_if_shown, item.available),
  category: head([(item)-[:IN_CATEGORY]->(category) | category.name])
}) AS stored

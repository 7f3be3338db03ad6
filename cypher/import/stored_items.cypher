// The properties of those items that are stored already, in a file's terms. $ids: item ids.
UNWIND $ids AS id
MATCH (item:Item {id: id})
RETURN collect(item {
  .*, listed_at: item.listed_at.epochMillis,
  category: head([(item)-[:IN_CATEGORY]->(category) | category.name])
}) AS stored

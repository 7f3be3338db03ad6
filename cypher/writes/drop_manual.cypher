// Remove the attributes of these $kinds that were set by hand for the item $id.
MATCH (:Item {id: $id})-[has:HAS_ATTRIBUTE]->(value:AttributeValue)
WHERE value.kind IN $kinds AND coalesce(has.source, 'manual') = 'manual'
DELETE has

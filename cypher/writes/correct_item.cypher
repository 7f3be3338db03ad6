// Set $properties of the item $id by hand, which no import then replaces.
MATCH (item:Item {id: $id})
SET item += $properties
WITH item, keys($properties) AS names WHERE names <> []
SET item.manual = [name IN coalesce(item.manual, []) WHERE NOT name IN names] + names,
    item.guessed = [name IN item.guessed WHERE NOT name IN names]

// Make bare items for those ids that no items file has described. $rows: item ids.
UNWIND $rows AS id
MERGE (item:Item {id: id})
ON CREATE SET item.placeholder = true, item.slot = 'other', item.available = true
WITH item WHERE item.placeholder
RETURN collect(item.id) AS ids

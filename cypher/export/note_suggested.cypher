// Note which products graphrec has sent to Shopify as partners, so that an import does not take
// them for the shop's own. $rows: [[item id, product ids]].
UNWIND $rows AS row
MATCH (item:Item {id: row[0]})
WITH item, coalesce(item.suggested, []) AS before, row[1] AS sent
SET item.suggested = before + [product IN sent WHERE NOT product IN before]

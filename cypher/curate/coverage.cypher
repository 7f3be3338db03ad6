// How many items are for sale in each slot, for each audience.
MATCH (item:Item)
WHERE coalesce(item.available, true) AND coalesce(item.in_stock, true) AND item.placeholder IS NULL
RETURN item.audience AS audience, coalesce(item.slot, 'other') AS slot, count(*) AS items

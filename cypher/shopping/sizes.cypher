// The sizes of these items, each with how many can be bought: null if there is no limit. $items.
MATCH (item:Item)-[:HAS_VARIANT]->(size:Variant) WHERE item.id IN $items AND size.gone IS NULL
RETURN item.id AS item, size.sku AS sku, size.size AS name,
  CASE size.available WHEN true THEN null WHEN false THEN 0 ELSE size.stock END AS left

// For each thing that items lack, how many do, and a page of their ids, the most used first.
// $gap: only this one, or null; $skip; $limit. graphrec/curate/gaps.py has the words for each.
MATCH (item:Item) WHERE item.hidden IS NULL OR NOT item.hidden
WITH item, COUNT { (item)<-[:CONTAINS]-() } AS looks,
  COUNT { (item)<-[:VIEWED|LIKED|CARTED|PURCHASED]-() } AS events
UNWIND CASE
  WHEN item.placeholder THEN ['undescribed']
  WHEN NOT (coalesce(item.available, true) AND coalesce(item.in_stock, true))
    THEN [CASE WHEN looks + events > 0 THEN 'stock' END]
  ELSE [
    CASE WHEN coalesce(item.slot, 'other') = 'other' THEN 'slot' END,
    CASE WHEN item.photo IS NULL THEN 'photo' END,
    CASE WHEN item.title IS NULL THEN 'title' END,
    CASE WHEN item.price IS NULL THEN 'price' END,
    CASE WHEN NOT EXISTS { (item)-[:HAS_ATTRIBUTE]->({kind: 'color'}) } THEN 'color' END,
    CASE WHEN looks = 0 THEN 'looks' END,
    CASE WHEN events = 0 THEN 'events' END
  ] END AS gap
WITH gap, item.id AS id, looks + events AS uses WHERE gap = coalesce($gap, gap)
WITH gap, id ORDER BY uses DESC, id
WITH gap, collect(id) AS ids
RETURN gap, size(ids) AS total, COLLECT { UNWIND ids AS id RETURN id SKIP $skip LIMIT $limit } AS ids

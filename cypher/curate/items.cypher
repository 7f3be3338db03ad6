// The ids on a page of items. $search: an id, part of a title or of a category, or ''; $slot: or
// null; $status: for_sale, sold_out, hidden or null; $skip; $limit.
WITH COLLECT {
  MATCH (category:Category) WHERE $search <> '' AND toLower(category.name) CONTAINS toLower($search)
  MATCH (category)<-[:IN_CATEGORY]-(item) RETURN item
  UNION
  MATCH (item:Item) WHERE item.id IS NOT NULL
    AND ($search = '' OR item.id CONTAINS $search OR toLower(item.title) CONTAINS toLower($search))
  RETURN item
} AS named
UNWIND named AS item
WITH item WHERE ($slot IS NULL OR coalesce(item.slot, 'other') = $slot)
  AND ($status IS NULL OR $status = CASE
    WHEN item.hidden THEN 'hidden'
    WHEN coalesce(item.available, true) AND coalesce(item.in_stock, true) THEN 'for_sale'
    ELSE 'sold_out' END)
WITH item.id AS id ORDER BY id <> $search, id
WITH collect(id) AS ids
RETURN size(ids) AS total, COLLECT { UNWIND ids AS id RETURN id SKIP $skip LIMIT $limit } AS ids

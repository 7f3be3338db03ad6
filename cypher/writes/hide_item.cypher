// Hide the item $id, or show it again ($hidden). While hidden it is unavailable, so that no query
// needs to know of hiding, and what files and stock changes say waits in `available_if_shown`.
MATCH (item:Item {id: $id})
SET item._lock = true REMOVE item._lock
WITH item, coalesce(item.available_if_shown, item.available, true) AS available, $hidden = true AS hidden
SET item.hidden = CASE WHEN hidden THEN true END,
    item.available_if_shown = CASE WHEN hidden THEN available END,
    item.available = available AND NOT hidden

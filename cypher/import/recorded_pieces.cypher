// The purchases that were recorded singly under the id of an order's piece, which begins with $start.
MATCH ()-[event:PURCHASED]->() WHERE event.event_id STARTS WITH $start
RETURN collect([event.event_id, event.key]) AS rows

// Store a rule. $rule: {id, kind, weight, note}; $items: the ids of its items, in order.
CREATE (rule:Rule {created_at: datetime.realtime()})
SET rule += $rule
WITH rule
UNWIND range(0, size($items) - 1) AS position
MATCH (item:Item {id: $items[position]})
CREATE (rule)-[:APPLIES_TO {position: position}]->(item)
RETURN item.id AS item

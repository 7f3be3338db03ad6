// Every rule with its items, the oldest first.
MATCH (rule:Rule)
RETURN rule.id AS id, rule.kind AS kind,
  COLLECT { MATCH (rule)-[link:APPLIES_TO]->(item:Item) RETURN item.id ORDER BY link.position } AS items,
  rule.weight AS weight, coalesce(rule.note, '') AS note
ORDER BY rule.created_at, id

// All that is stored of a $user, held out or not: a row for each event, outfit and owned node.
CALL () {
  MATCH (person:User {id: $user}) RETURN person
  UNION ALL
  MATCH (person:TestUser {id: $user}) RETURN person
}
CALL (person) {
  RETURN 'user' AS part, {} AS facts
  UNION ALL
  MATCH (person)-[event:VIEWED|LIKED|DISLIKED|CARTED|PURCHASED|TEST_EVENT]->(target)
  WITH event, target ORDER BY event.at, event.key
  RETURN 'events' AS part, event {
    .at, .order_id, .visit_id, .rating, .split, event: coalesce(event.event, type(event)),
    key: coalesce(event.event_id, event.key),
    item: CASE WHEN target:Item THEN target.id END,
    outfit: CASE WHEN target:Outfit THEN target.id END
  } AS facts
  UNION ALL
  MATCH (person)-[:CREATED|TEST_CREATED]->(outfit)
  WITH outfit ORDER BY outfit.id
  RETURN 'outfits' AS part, outfit {
    .id, .source, .created_at, private: outfit.private IS NOT NULL,
    items: COLLECT { MATCH (outfit)-->(item:Item) RETURN item.id ORDER BY item.id }
  } AS facts
  UNION ALL
  MATCH (person)-[:OWNS*]->(thing)
  WITH DISTINCT thing
  RETURN 'records' AS part, thing {
    .*, record: head(labels(thing)),
    links: [(thing)-[link]->(target:Item|Outfit) | link {.*, link: type(link), id: target.id}]
  } AS facts
  UNION ALL
  MATCH (person)-[:OWNS]->(:Account)
  MATCH (entry:JournalEntry {who: person.id, kind: 'login'})
  // Without the address of a failed login, which may be a stranger's.
  RETURN 'records' AS part,
    entry {.at, text: head(split(entry.text, ' from ')), record: 'JournalEntry'} AS facts
}
RETURN part, facts

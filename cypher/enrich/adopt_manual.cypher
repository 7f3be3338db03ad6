// Put what people set by hand in order: an edge with no source is theirs, a similarity with no
// score is complete, and what graphrec found in the same place goes.
CALL () {
  MATCH (item:Item)-[has:HAS_ATTRIBUTE]->(value:AttributeValue)
  WHERE coalesce(has.source, 'manual') = 'manual'
  SET has.source = 'manual'
  WITH item, value
  MATCH (item)-[found:HAS_ATTRIBUTE]->({kind: value.kind}) WHERE found.source <> 'manual'
  DELETE found
}
CALL () {
  MATCH (a:AttributeValue)-[link:SIMILAR_TO]->(b:AttributeValue)
  WHERE coalesce(link.source, 'manual') = 'manual'
  SET link.source = 'manual', link.score = coalesce(link.score, 1.0)
  WITH a, b
  MATCH (a)-[found:SIMILAR_TO]-(b) WHERE found.source <> 'manual'
  DELETE found
}

// How many of the items' attributes each source gave.
MATCH (:Item)-[has:HAS_ATTRIBUTE]->(:AttributeValue)
RETURN coalesce(has.source, 'manual') AS source, count(*) AS count
ORDER BY source

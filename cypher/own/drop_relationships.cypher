// Remove a batch of the relationships that start at the nodes with these element $ids.
UNWIND $ids AS id
MATCH (node)-[link]->() WHERE elementId(node) = id
WITH link LIMIT 50000
DELETE link
RETURN count(*) AS removed

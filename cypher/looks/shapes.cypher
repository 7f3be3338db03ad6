// The slots of the pieces of the shop's own looks, with how many looks have them. From a sample.
MATCH (look:Outfit) WHERE EXISTS { (look)-[:CONTAINS]->() }
WITH look LIMIT 20000
// Evenly spread, since neighbours in a file are often of one season or one stylist.
WITH collect(look) AS looks
UNWIND range(0, size(looks) - 1, size(looks) / 2000 + 1) AS place
WITH looks[place] AS look
WITH COLLECT { MATCH (look)-[:CONTAINS]->(item:Item) RETURN item.slot ORDER BY item.slot } AS slots
RETURN slots, count(*) AS looks
ORDER BY looks DESC, slots

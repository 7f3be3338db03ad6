// Give a $visitor's events, outfits and all that they own to a $customer, and remove the visitor.
// The customer keeps the visitor's id, so that an erasure covers that id too.
MATCH (visitor:User {id: $visitor})
MERGE (customer:User {id: $customer})
SET visitor._lock = true, customer._lock = true REMOVE customer._lock
WITH visitor, customer,
  [(visitor)-[old]->(target) | {type: type(old), facts: properties(old), target: target}] AS links,
  [id IN coalesce(visitor.joined, []) + $visitor WHERE NOT id IN coalesce(customer.joined, [])] AS joined
SET customer.joined = (coalesce(customer.joined, []) + joined)[-1000..],
    customer.returned = CASE
      WHEN EXISTS { (:GraphrecErasure {digest: $customer_digest}) } THEN true END
DETACH DELETE visitor
WITH customer, links
CALL (customer, links) {
  UNWIND links AS link
  WITH link, link.target AS target
  CREATE (customer)-[new:$(link.type)]->(target)
  SET new = link.facts
}
RETURN size([link IN links WHERE link.facts.key IS NOT NULL]) AS events

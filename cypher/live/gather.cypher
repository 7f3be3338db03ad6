// Turn the committed changes into one numbered batch, and return the batches after number $after.
// Writers cannot number their own changes: a lower number might commit later, and be missed.
// Here numbers are given after the commit, under a lock that only readers of the feed take.
MERGE (feed:GraphrecFeed {id: 'feed'}) ON CREATE SET feed.head = 0
SET feed._lock = true REMOVE feed._lock
WITH feed
CALL (feed) {
  MATCH (change:GraphrecChange)
  WITH collect(change) AS changes WHERE changes <> []
  SET feed.head = feed.head + 1
  CREATE (:GraphrecBatch {
    number: feed.head, at: datetime(),
    users: COLLECT { UNWIND changes AS change UNWIND change.users AS id RETURN DISTINCT id },
    items: COLLECT { UNWIND changes AS change UNWIND change.items AS id RETURN DISTINCT id },
    rules: any(change IN changes WHERE change.rules),
    outfits: any(change IN changes WHERE change.outfits)
  })
  FOREACH (change IN changes | DELETE change)
}
RETURN feed.head AS head, COLLECT {
  MATCH (batch:GraphrecBatch) WHERE batch.number > $after
  RETURN batch {.users, .items, .rules, .outfits}
} AS batches

// Remove the batches that are older than $seconds. A reader that still lacks one reads all anew.
MATCH (feed:GraphrecFeed {id: 'feed'})
SET feed._lock = true REMOVE feed._lock
WITH feed
MATCH (batch:GraphrecBatch) WHERE batch.at <= datetime() - duration({seconds: $seconds})
DELETE batch

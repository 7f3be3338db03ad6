// The change feed, and what is kept of erased users.
CREATE CONSTRAINT graphrec_feed IF NOT EXISTS FOR (n:GraphrecFeed) REQUIRE n.id IS UNIQUE;
CREATE CONSTRAINT graphrec_batch IF NOT EXISTS FOR (n:GraphrecBatch) REQUIRE n.number IS UNIQUE;
CREATE CONSTRAINT graphrec_erasure IF NOT EXISTS FOR (n:GraphrecErasure) REQUIRE n.digest IS UNIQUE;

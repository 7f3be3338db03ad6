// Remove a $user, held out or not, with their events, the outfits that they made, all that they
// own, and a shopper's entries in the journal.
// What stays is the $digest of their id.
// $again: a restore repeats an erasure, which keeps its time.
OPTIONAL MATCH (user:User {id: $user})
OPTIONAL MATCH (held_out:TestUser {id: $user})
SET user._lock = true
WITH [person IN [user, held_out] WHERE person IS NOT NULL] AS people
WITH people,
  COUNT { UNWIND people AS person MATCH (person)-[event]->() WHERE event.key IS NOT NULL } AS events,
  COLLECT { UNWIND people AS person MATCH (person)-[:CREATED|TEST_CREATED]->(look) RETURN look } AS outfits,
  COLLECT { UNWIND people AS person MATCH (person)-[:OWNS*]->(thing) RETURN DISTINCT thing } AS owned
WITH people, events, outfits, owned,
  any(outfit IN outfits WHERE outfit.private IS NULL) AS public,
  COLLECT {
    UNWIND outfits AS outfit MATCH (outfit)<--(other:User) RETURN DISTINCT other.id
  } AS touched,
  COLLECT {
    WITH 1 AS one WHERE any(thing IN owned WHERE thing:Account)
    MATCH (entry:JournalEntry {who: $user}) WHERE entry.kind IS NOT NULL RETURN entry
  } AS entries
MERGE (erasure:GraphrecErasure {digest: $digest})
SET erasure.at = coalesce(CASE WHEN $again THEN erasure.at END, datetime())
FOREACH (node IN entries + owned + outfits + people | DETACH DELETE node)
RETURN events, size(outfits) AS outfits, size(owned) AS records, public, touched

// Remove a batch of the pairings that an earlier model made. $run: the mark of those to keep.
MATCH (:Item)-[pairing:GOES_WITH]->(:Item) WHERE pairing.run <> $run
WITH pairing LIMIT 50000
DELETE pairing
RETURN count(*) AS removed

// The digests of those outfits that are stored already. $keys: outfit ids.
UNWIND $keys AS key
OPTIONAL MATCH (outfit:Outfit {id: key})
OPTIONAL MATCH (held_out:TestOutfit {id: key})
WITH key, coalesce(outfit.digest, held_out.digest) AS digest WHERE digest IS NOT NULL
RETURN collect([key, digest]) AS stored

// Remove a batch of the outfits that came from one $source.
MATCH (outfit:Outfit {source: $source})
WITH outfit LIMIT 10000
DETACH DELETE outfit
RETURN count(*) AS removed

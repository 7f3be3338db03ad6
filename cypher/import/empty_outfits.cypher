// Those outfits that have no pieces. $ids: outfit ids.
MATCH (outfit:Outfit) WHERE outfit.id IN $ids AND NOT EXISTS { (outfit)-[:CONTAINS|HOLDS]->() }
RETURN collect(outfit.id) AS ids

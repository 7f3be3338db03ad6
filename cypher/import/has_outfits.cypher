// One row if any outfit, held out or not, came from this $source.
MATCH (outfit:Outfit|TestOutfit {source: $source})
RETURN true AS found LIMIT 1

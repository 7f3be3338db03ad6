// Lock the outfit $id, and say who made it, whether it is private, and whose activity it is part of.
MATCH (outfit:Outfit {id: $id})
SET outfit._lock = true REMOVE outfit._lock
RETURN head([(outfit)<-[:CREATED]-(maker) | maker.id]) AS maker,
  outfit.private IS NOT NULL AS private, outfit.created_at.epochMillis AS created_at,
  COLLECT { MATCH (outfit)<--(user:User) RETURN DISTINCT user.id } AS users

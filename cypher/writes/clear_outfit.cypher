// Take the outfit $id apart before it is written anew. Events on it are kept. Unlike
// import/clear_outfits, this leaves a held-out namesake alone.
MATCH (:Outfit {id: $id})-[part:CONTAINS|HOLDS|CREATED]-()
DELETE part

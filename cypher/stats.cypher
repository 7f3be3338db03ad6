// Counts of what the graph holds. Rows marked `test` are counted apart.
CALL () {
  MATCH (item:Item)
  RETURN count(item) AS items,
         count(DISTINCT coalesce(item.product_id, item.id)) AS products,
         count(item.photo) AS photos
}
CALL () { MATCH (n:Variant) RETURN count(n) AS variants }
CALL () { MATCH (n:Category) RETURN count(n) AS categories }
CALL () { MATCH (n:User) RETURN count(n) AS users }
CALL () { MATCH (n:Outfit) RETURN count(n) AS outfits }
CALL () { MATCH ()-[e:VIEWED|LIKED|DISLIKED|CARTED|PURCHASED]->() RETURN count(e) AS interactions }
CALL () { MATCH (n:AttributeValue) RETURN count(n) AS attribute_values }
CALL () { MATCH ()-[e:SIMILAR_TO]->() RETURN count(e) AS similarities }
CALL () { MATCH (n:Family) RETURN count(n) AS families }
CALL () { MATCH (n:TestOutfit) RETURN count(n) AS test_outfits }
CALL () { MATCH ()-[e:TEST_EVENT]->() RETURN count(e) AS test_interactions }
RETURN items, products, photos, variants, categories, users, outfits, interactions,
       attribute_values, similarities, families, test_outfits, test_interactions

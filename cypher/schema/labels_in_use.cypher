// Which of graphrec's labels a database that graphrec has not prepared already uses.
CALL db.labels() YIELD label
WHERE label IN ['Item', 'Variant', 'Category', 'AttributeValue', 'Family', 'Outfit', 'User',
                'TestOutfit', 'TestUser']
  AND NOT EXISTS { MATCH (:Graphrec) }
RETURN label

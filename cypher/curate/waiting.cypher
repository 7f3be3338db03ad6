// How many shoppers' looks await approval.
MATCH (outfit:Outfit {private: true}) WHERE NOT coalesce(outfit.hidden, false)
RETURN count(outfit) AS looks

// Remove a rule. $id: its id.
MATCH (rule:Rule {id: $id})
DETACH DELETE rule
RETURN count(*) AS removed

// map of colors
// Every color in its family, and the colors that are much alike.
MATCH member = (color:AttributeValue {kind: 'color'})-[:IN_FAMILY]->(:Family)
OPTIONAL MATCH alike = (color)-[link:SIMILAR_TO]->() WHERE link.score >= 0.6
RETURN member, alike LIMIT 2000

// items in the $family family
// A family's values, with some items of each.
MATCH (family:Family)<-[:IN_FAMILY]-(value:AttributeValue) WHERE family.name = toLower($family)
CALL (family, value) {
  MATCH path = (family)<-[:IN_FAMILY]-(value)<-[:HAS_ATTRIBUTE]-(:Item)
  RETURN path LIMIT 25
}
RETURN path

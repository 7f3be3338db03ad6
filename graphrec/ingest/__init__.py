"""Import: checked rows go into Neo4j, in batches, the same however often it runs."""

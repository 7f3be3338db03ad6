"""Neo4j: the managed server, the connection and the schema. Only this imports the driver."""

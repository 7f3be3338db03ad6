"""The errors that a user can fix. Each message names the cause and the remedy."""


class GraphrecError(Exception):
    """The base of every expected failure; the CLI prints it without a traceback."""


class InputError(GraphrecError):
    """A file, setting or argument cannot be used as it is."""


class ConflictError(InputError):
    """A key or an id is already used for something else."""


class NotFoundError(GraphrecError):
    """An item, model or other named thing does not exist."""


class DatabaseError(GraphrecError):
    """Neo4j cannot be fetched, started, reached or used."""


class UnreachableError(DatabaseError):
    """Neo4j does not answer. A write that ends with this may have been committed, or not."""


class ModelError(GraphrecError):
    """A model or an encoder cannot be trained or loaded."""

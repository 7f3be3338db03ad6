"""The HTTP API: keys and limits in front of the Python facade."""

"""Files for people and shops: the graph as graphrec's own files, and recommendations as CSV."""

"""What a merchandiser needs: listings, catalogue gaps, background jobs and the graph explorer."""

"""Single writes beside a running server: events, items, stock, outfits and users."""

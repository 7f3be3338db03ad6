"""What a shop has besides recommendations: browsing, carts, wardrobes and comments."""

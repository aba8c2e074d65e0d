"""What the formats that lay a diagram out anew, or tell it in words, need to know of it."""

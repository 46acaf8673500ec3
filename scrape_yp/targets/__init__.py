"""What to search for: places, categories, and files of them."""

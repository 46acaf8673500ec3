"""All geography: ZIP codes, towns, counties, states and areas, and how people write them."""

"""A business: its fields, their cleaning, merging two sightings of it, and filters."""

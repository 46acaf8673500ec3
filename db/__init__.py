"""Models, migrations and every query. Knows nothing of the site or of the pool."""

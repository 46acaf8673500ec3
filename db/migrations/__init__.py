"""Numbered schema changes, applied in order by `db.schema`. A released one is never edited."""

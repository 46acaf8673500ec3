"""Whole copies of a database: backups, restoring, and moving to or from PostgreSQL."""

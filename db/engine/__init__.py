"""Connections and statements, for SQLite files and for PostgreSQL."""

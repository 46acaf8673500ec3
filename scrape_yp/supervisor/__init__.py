"""The supervisor and its worker processes.

They share no Python lock, event or queue, since any of those can be left stuck by a kill. A worker
gets its settings on stdin, reports on stdout, and meets the others only in the database and the
token store.
"""

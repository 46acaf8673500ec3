"""The process that reads Overture's places. Start reading at `loop.py`."""

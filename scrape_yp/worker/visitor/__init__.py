"""The process that visits businesses' own websites. Start reading at `loop.py`."""

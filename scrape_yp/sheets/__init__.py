"""The files that users save: text, CSV and workbooks. Reading them, and adding to a copy."""

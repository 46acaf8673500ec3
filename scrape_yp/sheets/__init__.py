"""Reading the files that users save: text, CSV and workbooks."""

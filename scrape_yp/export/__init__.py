"""Writing leads to files: formats and layouts."""

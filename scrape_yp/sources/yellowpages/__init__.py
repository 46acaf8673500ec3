"""All knowledge of the site. Pure: bytes and strings in, values out."""

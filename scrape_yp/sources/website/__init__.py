"""What a business's own website says about it. Pure: bytes and a URL in, values out."""

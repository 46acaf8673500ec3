"""One function for each use of the product: values in, values out."""

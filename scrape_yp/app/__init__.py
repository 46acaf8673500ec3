"""One function for each use of the product: values in, values out.

The command line, the dashboard and `Project` only call these, and hold no rules of their own.
Each function takes a `Workspace` first.
"""

"""What is read, and what follows from it. Pure."""

"""The kill -9 drill: the real program, the practice directory, seeded chaos, and then an audit."""

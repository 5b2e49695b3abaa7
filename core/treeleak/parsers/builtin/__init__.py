"""The built-in tagger and parser: averaged perceptrons over hashed features."""

"""Parsers behind one small protocol: built-in, UDPipe and external commands."""

"""Parsers by name. Each is imported only when it is asked for."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from treeleak.errors import TreeleakError

if TYPE_CHECKING:
    from treeleak.parsers.protocol import Parser

PARSERS = {
    "builtin": ("builtin.model", "BuiltinParser"),
    "udpipe": ("udpipe", "UDPipeParser"),
    "command": ("command", "CommandParser"),
}


def make_parser(kind: str = "builtin", /, **options: Any) -> "Parser":
    """For example `make_parser("udpipe", parser="iterations=3")`. Options are the class's own."""
    if kind not in PARSERS:
        raise TreeleakError(f"no parser is named {kind}: choose from {', '.join(PARSERS)}")
    module, name = PARSERS[kind]
    parser: Parser = getattr(import_module(f"treeleak.parsers.{module}"), name)(**options)
    return parser

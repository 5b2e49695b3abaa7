"""The tables that the compiled parser reads."""

import numpy as np

from treeleak.parsers.builtin import transitions as columns
from treeleak.parsers.builtin.atoms import Atoms
from treeleak.parsers.builtin.trees import projective_order


class Layout:
    """Sentences in reading order, each between a row for "no word" and a row for the root."""

    def __init__(self, starts: np.ndarray, backwards: bool) -> None:
        lengths = np.diff(starts)
        self.starts, self.backwards = starts, backwards
        self.sentences = np.arange(len(lengths))
        self.bounds = starts + 2 * np.arange(len(starts))
        # For each word: its sentence's first row, its root's number, and its own row.
        self.firsts = np.repeat(self.bounds[:-1], lengths)
        self.roots = np.repeat(lengths + 1, lengths)
        ids = np.arange(starts[-1]) + 1 - np.repeat(starts[:-1], lengths)
        self.rows = self.firsts + self.renumber(ids)

    def renumber(self, ids: np.ndarray) -> np.ndarray:
        """From word IDs to reading order, or back. The root becomes 0."""
        return (-ids if self.backwards else ids) % self.roots

    def atoms(self, atoms: Atoms) -> np.ndarray:
        table = np.zeros((self.bounds[-1], columns.ATOM_COLUMNS), np.int32)
        names = (*columns.WORD_ATOMS, "agreement", "is_marker", "is_verb", "is_punct")
        table[self.rows, : len(names)] = np.stack([atoms[name] for name in names], axis=1)
        root_rows = self.bounds[1:] - 1
        table[root_rows, : columns.ATOMS] = 1
        is_stop = table[:, columns.VERBS] | table[:, columns.PUNCTS]
        is_stop[root_rows] = 1
        next_stop = np.flatnonzero(is_stop)[is_stop.cumsum()[self.rows]]
        table[self.rows, columns.NEXT_STOP] = next_stop - self.firsts
        for running_count in (columns.VERBS, columns.PUNCTS):
            table[:, running_count] = table[:, running_count].cumsum()
        return table

    def gold(self, heads: np.ndarray) -> np.ndarray:
        table = np.zeros((self.bounds[-1], columns.GOLD_COLUMNS), np.int32)
        renumbered = np.where(heads, self.renumber(heads), self.roots)
        table[self.rows, columns.HEAD] = renumbered
        table[self.rows, columns.IS_OPEN] = 1
        children = np.bincount(self.firsts + renumbered, minlength=len(table))
        table[:, columns.OPEN_CHILDREN] = children
        order = np.arange(len(table))
        order[self.rows] = self.firsts + self.renumber(projective_order(heads, self.starts))
        table[:, columns.ORDER] = order
        table[:-1, columns.LEAST_LATER_ORDER] = np.minimum.accumulate(order[:0:-1])[::-1]
        return table

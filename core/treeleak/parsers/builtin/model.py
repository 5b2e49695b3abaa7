"""The built-in parser: tag, attach, label."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from treeleak.corpus.columns import Corpus
from treeleak.parsers.builtin.atoms import Distinct, full_tags, given_atoms, tag_atoms, word_atoms
from treeleak.parsers.builtin.attacher import Attacher
from treeleak.parsers.builtin.labeller import Labeller
from treeleak.parsers.builtin.tagger import Tagger
from treeleak.parsers.modes import Mode, predicted_metrics


@dataclass(frozen=True)
class BuiltinParser:
    """It has no options, and no use for a dev set."""

    name = "builtin"
    version = "0"  # raise it with any change of output: stored runs are matched by it
    options = ""
    modes = ("gold_morph", "gold_tok")
    varies = "training order and feature dropout"

    def metrics(self, mode: Mode) -> tuple[str, ...]:
        return predicted_metrics(mode, ("upos", "feats"))

    def parse(
        self, train: Corpus, dev: Corpus | None, test: Corpus | str, mode: Mode, seed: int
    ) -> Corpus:
        assert isinstance(test, Corpus)
        return Model(train, mode, seed).parse(test)


class Model:
    def __init__(self, train: Corpus, mode: Mode, seed: int) -> None:
        random = np.random.PCG64(seed)
        words, tags = word_atoms(train), full_tags(train)
        self.tagger = None
        if mode == "gold_morph":
            views = [words | tag_atoms(tags) | given_atoms(train)]
        else:
            self.tagger = Tagger(words, train.starts, tags, random)
            views = [words | tag_atoms(self.tagger.held_out), words | tag_atoms(tags)]
        self.attacher = Attacher(views, train.starts, train.heads, random)
        relations = Distinct.of(train.column("deprel"))
        self.labeller = Labeller(views[0], train.starts, train.heads, relations, random)

    def parse(self, test: Corpus) -> Corpus:
        atoms, columns = word_atoms(test), {}
        if self.tagger is None:
            atoms |= tag_atoms(full_tags(test)) | given_atoms(test)
        else:
            tags = self.tagger.tag(atoms, test.starts)
            atoms |= tag_atoms(tags)
            for index, name in enumerate(("upos", "feats")):
                values = [tag.split("\t")[index] for tag in tags.strings]
                columns[name] = pa.array(values).take(tags.indices)
        heads = self.attacher.attach(atoms, test.starts)
        relations = self.labeller.label(atoms, test.starts, heads)
        deprel = pa.array(relations.strings).take(relations.indices)
        return test.with_columns(head=heads, deprel=deprel, **columns)

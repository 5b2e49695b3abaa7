"""Predict UPOS and features from the words alone."""

import numpy as np

from treeleak.parsers.builtin.atoms import Atoms, Distinct, neighbours, split_tag, tag_atoms
from treeleak.parsers.builtin.classifier import Classifier, Schedule, hash_features
from treeleak.parsers.builtin.perceptron import table_bits

SCHEDULE = Schedule(epochs=5, margin=20, dropout=40)
FOLDS = 3
CELLS = 24
TEMPLATES = """
form, shape, shape -1.shape, length, suffix1, suffix2, suffix3, suffix4, suffix5,
prefix1, prefix2, prefix3, prefix4, prefix5, choices, usual, choices suffix2,
-1.form, +1.form, -1.choices, +1.choices, -2.choices, +2.choices, -1.usual, +1.usual,
-1.suffix2, +1.suffix2, -1.suffix3, +1.suffix3, -1.form form, form +1.form,
-1.choices choices, choices +1.choices, -1.choices +1.choices, -2.choices -1.choices,
+1.choices +2.choices, -1.choices form, form +1.choices, -2.form, +2.form
""".split(",")


class Tagger:
    """Trained on creation. `held_out` tags the training words as if they had not been seen."""

    def __init__(
        self, atoms: Atoms, starts: np.ndarray, tags: Distinct, random: np.random.PCG64
    ) -> None:
        words = np.arange(starts[-1])
        parts = [split_tag(tag) for tag in tags.strings]
        self.tags = tags.strings
        self.bits = table_bits(CELLS * len(words))
        self.classifier = Classifier(parts, self.bits)
        self.lexicon = Lexicon(atoms["form"], tags.indices, self.classifier.classes[:, 0])
        rows = self._features(atoms | self.lexicon.held_out, starts)

        fold = np.repeat(np.arange(len(starts) - 1) % FOLDS, np.diff(starts))
        guesses = np.empty_like(words)
        for k in range(FOLDS):
            weights = self.classifier.train(rows, tags.indices, words[fold != k], JACK, random)
            guesses[fold == k] = self.classifier.predict(weights, rows[fold == k])
        self.held_out = Distinct(self.tags, guesses)
        self.weights = self.classifier.train(rows, tags.indices, words, SCHEDULE, random)

    def tag(self, atoms: Atoms, starts: np.ndarray) -> Distinct:
        rows = self._features(atoms | self.lexicon.look_up(atoms["form"]), starts)
        return Distinct(self.tags, self.classifier.predict(self.weights, rows))

    def _features(self, atoms: Atoms, starts: np.ndarray) -> np.ndarray:
        places = {f"{distance:+}": neighbours(starts, distance) for distance in (-2, -1, 1, 2)}
        return hash_features(TEMPLATES, atoms, places, self.bits)

JACK = Schedule(epochs=2, margin=20, dropout=40)

class Lexicon:
    """What training shows of each form: its set of UPOS (`choices`) and its `usual` full tag.

    A training word is described without its own occurrence. Otherwise the tagger would never
    meet an unknown word, and would trust the lexicon blindly.
    """

    def __init__(self, forms: np.ndarray, tags: np.ndarray, upos_of_tag: np.ndarray) -> None:
        self.forms, form = np.unique(forms, return_inverse=True)
        upos = upos_of_tag[tags] % 31
        counts = np.bincount(form * 31 + upos, minlength=31 * len(self.forms)).reshape(-1, 31)
        self.choices = (counts > 0) @ (2 << np.arange(31))
        own_choice = (counts[form, upos] == 1) * (2 << upos)

        pairs, count = np.unique(form * len(upos_of_tag) + tags, return_counts=True)
        pair_form, pair_tag = np.divmod(pairs, len(upos_of_tag))
        ranked = np.lexsort((-count, pair_form))
        first = np.searchsorted(pair_form, np.arange(len(self.forms)))
        best, second = ranked[first], ranked[np.minimum(first + 1, len(ranked) - 1)]
        has_second = (pair_form[second] == pair_form[best]) & (second != best)
        second_count = np.where(has_second, count[second], 0)
        second_tag = np.where(has_second, pair_tag[second] + 1, 0)
        self.usual = pair_tag[best] + 1
        # Without one of its occurrences the best tag may vanish, or lose to the second.
        loses = (count[best] - 1 < second_count + (second_tag < self.usual) * has_second) | (count[best] == 1)
        displaced = loses[form] & (self.usual[form] == tags + 1)
        self.held_out = {
            "choices": (self.choices[form] - own_choice).astype(np.uint32),
            "usual": np.where(displaced, second_tag[form], self.usual[form]).astype(np.uint32),
        }

    def look_up(self, forms: np.ndarray) -> Atoms:
        index = np.searchsorted(self.forms, forms) % len(self.forms)
        known = self.forms[index] == forms
        return {
            "choices": (self.choices[index] * known).astype(np.uint32),
            "usual": (self.usual[index] * known).astype(np.uint32),
        }

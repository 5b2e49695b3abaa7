"""Predict UPOS and features from the words alone."""

from dataclasses import replace

import numpy as np

from treeleak.parsers.builtin.atoms import Atoms, Distinct, neighbours, split_tag
from treeleak.parsers.builtin.classifier import Classifier
from treeleak.parsers.builtin.perceptron import Settings

SETTINGS = Settings(epochs=7, margin=60, dropout=30, cells_per_word=24)
FOLD_SETTINGS = replace(SETTINGS, epochs=2, margin=20)
FOLDS = 3
UPOS_BITS = 31
# A template that stands twice learns twice as fast.
TEMPLATES = """
    form, form, shape, shape -1.shape, length, choices, usual, usual, choices suffix2,
    suffix1, suffix1, suffix2, suffix2, suffix3, suffix3, suffix4, suffix4, suffix5,
    prefix1, prefix2, prefix3, prefix3, prefix4, prefix4, prefix5,
    -2.form, -1.form, +1.form, +2.form, -1.form form, form +1.form,
    -1.suffix2, +1.suffix2, -1.suffix3, +1.suffix3, -1.usual, +1.usual,
    -2.choices, -1.choices, +1.choices, +2.choices, -1.choices form, form +1.choices,
    -2.choices -1.choices, -1.choices choices, choices +1.choices, +1.choices +2.choices,
    -1.choices +1.choices
"""


class Tagger:
    """Trained on creation.

    `held_out` tags each training sentence with a tagger trained on the others, so that the
    parser can learn which mistakes to expect.
    """

    def __init__(
        self, atoms: Atoms, starts: np.ndarray, tags: Distinct, random: np.random.PCG64
    ) -> None:
        parts = [split_tag(tag) for tag in tags.strings]
        _, upos_of_tag = np.unique([part["UPOS"] for part in parts], return_inverse=True)
        self.tags = tags.strings
        self.lexicon = Lexicon(atoms["form"], tags.indices, upos_of_tag)
        self.classifier = classifier = Classifier(
            TEMPLATES, parts, SETTINGS, atoms | self.lexicon.held_out, neighbours(starts, 2)
        )
        words = np.arange(starts[-1])
        self.weights = classifier.train(tags.indices, words, SETTINGS, random)

        folds = np.repeat(np.arange(len(starts) - 1) % FOLDS, np.diff(starts))
        guesses = np.empty_like(words)
        for left_out in (folds == fold for fold in range(FOLDS)):
            weights = classifier.train(tags.indices, words[~left_out], FOLD_SETTINGS, random)
            guesses[left_out] = classifier.predict(weights, classifier.training_rows[left_out])
        self.held_out = Distinct(self.tags, guesses)

    def tag(self, atoms: Atoms, starts: np.ndarray) -> Distinct:
        known = self.lexicon.look_up(atoms["form"])
        rows = self.classifier.rows(atoms | known, neighbours(starts, 2))
        return Distinct(self.tags, self.classifier.predict(self.weights, rows))


class Lexicon:
    """What training shows of each form: its set of UPOS (`choices`) and its `usual` full tag.

    Both are 0 for an unknown form. `held_out` describes each training word without its own
    occurrence, or the tagger would never meet an unknown word and would trust the lexicon blindly.
    """

    def __init__(self, forms: np.ndarray, tags: np.ndarray, upos_of_tag: np.ndarray) -> None:
        self.forms, form = np.unique(forms, return_inverse=True)
        upos = upos_of_tag[tags] % UPOS_BITS
        seen = np.zeros((len(self.forms), UPOS_BITS), np.int32)
        np.add.at(seen, (form, upos), np.int32(1))
        self.choices = (seen > 0) @ (1 << np.arange(UPOS_BITS))
        own_choice = (seen[form, upos] == 1) * (1 << upos)

        tags = tags + 1
        self.usual, count = self._commonest(form, tags)
        is_usual = tags == self.usual[form]
        second, second_count = self._commonest(form[~is_usual], tags[~is_usual])
        decisive = is_usual & (count <= np.maximum(second_count, 1))[form]
        self.held_out = {
            "choices": self.choices[form] - own_choice,
            "usual": np.where(decisive, second[form], self.usual[form]),
        }

    def look_up(self, forms: np.ndarray) -> Atoms:
        index = np.searchsorted(self.forms, forms) % len(self.forms)
        known = self.forms[index] == forms
        return {"choices": self.choices[index] * known, "usual": self.usual[index] * known}

    def _commonest(self, form: np.ndarray, tags: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each form's most frequent tag, and its count. Pairs are packed into one integer."""
        pairs, counts = np.unique(form << 32 | tags, return_counts=True)
        best = np.zeros(len(self.forms), np.int64)
        np.maximum.at(best, pairs >> 32, counts << 32 | pairs & 0xFFFFFFFF)
        return best & 0xFFFFFFFF, best >> 32

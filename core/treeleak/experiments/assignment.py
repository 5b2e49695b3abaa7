"""The sampling of the randomised experiment, as pure functions on arrays of one value a sentence.

A "form" is the hash by which two sentences match: of the shape, the labelled tree or the words.
"""

from dataclasses import dataclass

import numpy as np

PASSAGE = 50  # consecutive sentences that stand in for a document where none is marked


@dataclass(frozen=True)
class Frame:
    """What stays fixed over all replicates and doses of one treebank. Arrays hold sentences."""

    covered: np.ndarray  # the test sentences whose form is assigned at random
    form_lengths: np.ndarray  # of each assigned form; every length occurs an even number of times
    donors: list[np.ndarray]  # for each assigned form, the sentences that can leak it
    background: np.ndarray  # training sentences that have none of the assigned forms

    @property
    def pairs(self) -> int:
        return len(self.donors) // 2


def hold_out(
    texts: np.ndarray, documents: np.ndarray, size: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Return a test set and the sentences left to train on. They share no document and no text.

    The test set has at most `size` sentences and at most a quarter of the distinct ones. It is
    empty if every document holds more than half of them. A text of 0 is unknown, a document of -1
    is unmarked.
    """
    distinct = texts == 0
    distinct[np.unique(texts, return_index=True)[1]] = True
    sentences = np.flatnonzero(distinct)
    groups = np.where(documents >= 0, documents, -1 - np.arange(len(documents)) // PASSAGE)
    _, group_of, sizes = np.unique(groups[sentences], return_inverse=True, return_counts=True)

    wanted = min(size, len(sentences) // 4)
    held = np.zeros(len(sizes), dtype=bool)
    total = 0
    for group in rng.permutation(len(sizes)):
        if total < wanted and total + sizes[group] <= len(sentences) // 2:
            held[group] = True
            total += sizes[group]
    test = np.sort(rng.permutation(sentences[held[group_of]])[:wanted])
    return test, sentences[~held[group_of]]


def fix_frame(
    lengths: np.ndarray,
    forms: np.ndarray,
    test: np.ndarray,
    rest: np.ndarray,
    supply: np.ndarray,
    largest_dose: int,
    train_size: int,
    rng: np.random.Generator,
) -> Frame:
    """Choose the test forms to assign: those with `largest_dose` donors among `supply`.

    They are taken in pairs of equal length, and only so many that donors fill at most half of a
    training set. The background is what remains of `rest` without these forms.
    """
    test_forms, example, uses = np.unique(forms[test], return_index=True, return_counts=True)
    supply = supply[np.argsort(forms[supply], kind="stable")]
    first = np.searchsorted(forms[supply], test_forms, side="left")
    last = np.searchsorted(forms[supply], test_forms, side="right")
    form_lengths = lengths[test[example]]

    # Of an odd number of forms of one length, the one with the fewest test sentences is left out.
    candidates = np.flatnonzero(last - first >= largest_dose)
    candidates = candidates[np.argsort(-uses[candidates], kind="stable")]
    pairs = []
    for length in np.unique(form_lengths[candidates]):
        alike = candidates[form_lengths[candidates] == length]
        pairs.extend(alike[: len(alike) // 2 * 2].reshape(-1, 2))
    room = train_size // 2 // largest_dose
    chosen = rng.permutation(np.array(pairs, dtype=np.int64).reshape(-1, 2))[:room].ravel()

    return Frame(
        covered=test[np.isin(forms[test], test_forms[chosen])],
        form_lengths=form_lengths[chosen],
        donors=[supply[first[form] : last[form]] for form in chosen],
        background=rest[~np.isin(forms[rest], test_forms[chosen])],
    )


def draw_arms(
    frame: Frame, doses: tuple[int, ...], train_size: int, rng: np.random.Generator
) -> dict[int, tuple[np.ndarray, np.ndarray]]:
    """Split the forms at random into halves A and B; return both training sets for each dose.

    The two sets agree position by position: either both hold the same background sentence, or one
    holds a donor for A and the other an equally long donor for B. A larger dose keeps the donors
    of a smaller one and replaces background with more.
    """
    by_length = np.lexsort((rng.random(len(frame.donors)), frame.form_lengths))
    donors = np.array([rng.choice(pool, max(doses), replace=False) for pool in frame.donors])
    background = rng.permutation(frame.background)
    order = rng.permutation(train_size)

    def training_set(half: np.ndarray, dose: int) -> np.ndarray:
        leaks = donors[half, :dose].ravel()
        return np.concatenate([background[: train_size - len(leaks)], leaks])[order]

    a, b = by_length[0::2], by_length[1::2]
    return {dose: (training_set(a, dose), training_set(b, dose)) for dose in doses}

"""Pair a system's words with the gold words, by the rules of the CoNLL 2018 shared task.

Two words pair up when their tokens cover the same characters. Around multiword tokens the words
have no characters of their own: there the longest common subsequence of lowercased forms pairs up.
"""

from dataclasses import dataclass

import numpy as np
from numba import njit

from treeleak.corpus.columns import Corpus
from treeleak.errors import InputError
from treeleak.scoring.tokens import FORM, Tokens, ranges, tokens_by_position, tokens_in_text

MAX_SPAN_WORDS = 1000  # a subsequence search is quadratic; real spans hold a dozen words at most


@dataclass(frozen=True)
class Alignment:
    gold_tokens: Tokens
    system_tokens: Tokens
    gold_word: np.ndarray  # for each system word, its gold word, or -1
    notice: str | None = None


def align(gold: Corpus, system: Corpus) -> Alignment:
    """Align two annotations of one text; refuse annotations of different texts."""
    if not (gold.has_text and system.has_text):
        _require_same_lengths(gold, system)
        masked = system if gold.has_text else gold
        return _by_position(gold, system, f"the words of {masked.name} are all `_`")
    gold_tokens, system_tokens = tokens_in_text(gold), tokens_in_text(system)
    if np.array_equal(gold_tokens.text, system_tokens.text):
        return Alignment(
            gold_tokens, system_tokens, _by_text(gold, system, gold_tokens, system_tokens)
        )
    if np.array_equal(gold.starts, system.starts) and np.array_equal(
        gold.hashes("form"), system.hashes("form")
    ):
        return _by_position(gold, system, "its multiword tokens spell another text than the gold")
    raise _first_difference(gold, system, gold_tokens, system_tokens)


def _by_position(gold: Corpus, system: Corpus, reason: str) -> Alignment:
    return Alignment(
        tokens_by_position(gold),
        tokens_by_position(system),
        np.arange(system.words),
        f"{system.name}: {reason}, so words were paired by their position.",
    )


def _by_text(gold: Corpus, system: Corpus, ours: Tokens, theirs: Tokens) -> np.ndarray:
    gold_word, spans = _pair_tokens(
        ours.start, ours.end, ours.in_multiword, theirs.start, theirs.end, theirs.in_multiword
    )
    if len(spans) == 0:
        return gold_word
    gold_first, gold_size, system_first, system_size = spans.T
    sizes = np.maximum(gold_size, system_size)
    if sizes.max() > MAX_SPAN_WORDS:
        raise InputError(
            system.name,
            f"multiword tokens here and in {gold.name} overlap across {sizes.max():,} words; "
            f"the limit is {MAX_SPAN_WORDS:,}",
            system.line_of_word(min(system_first[sizes.argmax()], len(gold_word) - 1)),
        )
    codes: dict[str, int] = {}
    gold_forms = _lowercase_codes(gold, ours, ranges(gold_first, gold_size), codes)
    system_forms = _lowercase_codes(system, theirs, ranges(system_first, system_size), codes)
    _pair_subsequences(spans, gold_forms, system_forms, gold_word)
    return gold_word


def _lowercase_codes(
    corpus: Corpus, tokens: Tokens, words: np.ndarray, codes: dict[str, int]
) -> np.ndarray:
    """Number the lowercased forms of these words. Python lowercases, as the task's scorer does."""
    data, text = corpus.data.data, tokens.text.data
    places = zip(
        tokens.in_multiword[words].tolist(),
        corpus.fields[words, FORM].tolist(),
        (corpus.fields[words, FORM + 1] - 1).tolist(),
        tokens.start[words].tolist(),
        tokens.end[words].tolist(),
        strict=True,
    )
    # A word that is a token by itself is compared without its spaces.
    forms = (
        data[form_start:form_end] if in_multiword else text[start:end]
        for in_multiword, form_start, form_end, start, end in places
    )
    numbered = np.full(corpus.words, -1)
    numbered[words] = [codes.setdefault(str(form, "utf-8").lower(), len(codes)) for form in forms]
    return numbered


@njit(cache=True, nogil=True)
def _pair_tokens(
    gold_start: np.ndarray,
    gold_end: np.ndarray,
    gold_multi: np.ndarray,
    system_start: np.ndarray,
    system_end: np.ndarray,
    system_multi: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Pair plain words, and list the multiword spans: first word and size, gold then system."""
    golds, systems = len(gold_start), len(system_start)
    gold_word = np.empty(systems, np.int64)
    gold_word[:] = -1
    spans = np.empty((golds + systems, 4), np.int64)
    found = g = s = 0
    while g < golds and s < systems:
        if not (gold_multi[g] or system_multi[s]):
            if gold_start[g] == system_start[s] and gold_end[g] == system_end[s]:
                gold_word[s] = g
                g, s = g + 1, s + 1
            elif gold_start[g] <= system_start[s]:
                g += 1
            else:
                s += 1
            continue
        reach = gold_end[g] if gold_multi[g] else system_end[s]
        # A plain word that began before the multiword token stays outside the span.
        if not system_multi[s] and system_start[s] < gold_start[g]:
            s += 1
        elif not gold_multi[g] and gold_start[g] < system_start[s]:
            g += 1
        gold_first, system_first = g, s
        while _within(gold_start, gold_end, gold_multi, g, reach) or _within(
            system_start, system_end, system_multi, s, reach
        ):
            if g < golds and (s == systems or gold_start[g] <= system_start[s]):
                reach = max(reach, gold_end[g]) if gold_multi[g] else reach
                g += 1
            else:
                reach = max(reach, system_end[s]) if system_multi[s] else reach
                s += 1
        spans[found, 0], spans[found, 1] = gold_first, g - gold_first
        spans[found, 2], spans[found, 3] = system_first, s - system_first
        found += 1
    return gold_word, spans[:found]


@njit(cache=True, nogil=True)
def _within(start: np.ndarray, end: np.ndarray, multi: np.ndarray, word: int, reach: int) -> bool:
    """A multiword token joins a span that it touches; a plain word must fit inside."""
    if word == len(start):
        return False
    return start[word] < reach if multi[word] else end[word] <= reach


@njit(cache=True, nogil=True)
def _pair_subsequences(
    spans: np.ndarray, gold_forms: np.ndarray, system_forms: np.ndarray, gold_word: np.ndarray
) -> None:
    for span in range(len(spans)):
        gold_first, golds = spans[span, 0], spans[span, 1]
        system_first, systems = spans[span, 2], spans[span, 3]
        # longest[g, s]: how many pairs the words from g and from s onwards can make
        longest = np.zeros((golds + 1, systems + 1), np.int64)
        for g in range(golds - 1, -1, -1):
            for s in range(systems - 1, -1, -1):
                if gold_forms[gold_first + g] == system_forms[system_first + s]:
                    longest[g, s] = longest[g + 1, s + 1] + 1
                else:
                    longest[g, s] = max(longest[g + 1, s], longest[g, s + 1])
        g = s = 0
        while g < golds and s < systems:
            if gold_forms[gold_first + g] == system_forms[system_first + s]:
                gold_word[system_first + s] = gold_first + g
                g, s = g + 1, s + 1
            elif longest[g + 1, s] == longest[g, s]:
                g += 1
            else:
                s += 1


def _require_same_lengths(gold: Corpus, system: Corpus) -> None:
    shared = min(len(gold), len(system))
    differing = np.flatnonzero(gold.lengths[:shared] != system.lengths[:shared])
    need = "words that are all `_` can only be paired by position"
    if len(differing):
        sentence = int(differing[0])
        raise InputError(
            system.name,
            f"sentence {gold.sentence_id(sentence)} has {system.lengths[sentence]} words here and "
            f"{gold.lengths[sentence]} in {gold.name}; {need}",
            system.line_of_word(system.starts[sentence]),
        )
    if len(gold) != len(system):
        counts = f"{len(system):,} sentences here and {len(gold):,} in {gold.name}"
        raise InputError(system.name, f"{counts}; {need}")


def _first_difference(gold: Corpus, system: Corpus, ours: Tokens, theirs: Tokens) -> InputError:
    shared = min(len(ours.text), len(theirs.text))
    differing = np.flatnonzero(ours.text[:shared] != theirs.text[:shared])
    at = int(differing[0]) if len(differing) else shared
    gold_word, gold_form = _token_at(ours, at)
    system_word, system_form = _token_at(theirs, at)
    sentence = int(np.searchsorted(gold.starts, gold_word, "right")) - 1
    place = f"sentence {gold.sentence_id(sentence)}, word {gold_word - gold.starts[sentence] + 1}"
    if at == len(theirs.text):
        cause = f"the text ends early: {place} is {gold_form}"
    elif at == len(ours.text):
        cause = f"the text goes on with {system_form} after the last word, {place}"
    else:
        cause = f"not the gold text: {place} is {system_form} here but {gold_form}"
    return InputError(
        system.name,
        f"{cause} in {gold.name} (line {gold.line_of_word(gold_word)})",
        system.line_of_word(system_word),
    )


def _token_at(tokens: Tokens, at: int) -> tuple[int, str]:
    """The first word and the quoted form of the token at this byte of the text, or the last."""
    word = int(np.searchsorted(tokens.end, min(at, len(tokens.text) - 1), "right"))
    form = tokens.text[tokens.start[word] : tokens.end[word]].tobytes().decode()
    return word, repr(form[:60])

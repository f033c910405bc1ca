"""Every candidate's score against every other, for one segment at a time.

Count the k-th occurrence of an n-gram in a candidate as a feature of its own. Clipped matches are
then the features that two candidates share, and one matrix product gives them for all pairs.
"""

from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, pairwise

import numpy as np
from numpy.typing import NDArray

from scoring.metrics import bleu, chrf
from scoring.metrics.base import Metric, Scores, Statistics, divide, normalized
from scoring.metrics.blocks import BLOCK_CHARACTERS, cut
from scoring.metrics.error_rates import ErrorRate
from scoring.metrics.lcs import Subsequences
from scoring.metrics.ngrams import Tokens, character_tokens, ngram_totals
from scoring.metrics.rouge import Rouge
from scoring.metrics.rouge_tokenizers import rouge_words
from scoring.metrics.tokenizers import Tokenizer, tokenize_chrf
from scoring.metrics.trie import Ints
from scoring.metrics.vocabulary import Vocabulary

Pools = Sequence[Sequence[str]]  # A pool holds the candidates for one segment.


def matrices(metric: Metric, pools: Pools) -> Iterator[Scores]:
    """Yield a matrix for each pool, in which `[i, j]` scores candidate i against candidate j."""
    if len(pools) == 0:
        return
    # Tokenizing many pools at once is faster, and blocks bound the memory that it takes.
    sizes = np.array([sum(map(len, pool)) + len(pool) for pool in pools], np.intp)
    for block in cut(sizes, 4 * BLOCK_CHARACTERS):
        yield from map(metric.segment_scores, _statistics(metric, pools[block]))


def _statistics(metric: Metric, pools: Pools) -> Iterator[Statistics]:
    """Yield the metric's statistics for each pool, as `candidates x candidates x columns`."""
    texts = normalized(list(chain.from_iterable(pools)), metric.options)
    pool_sizes = list(map(len, pools))

    def words(tokenize: Tokenizer) -> Iterator[Tokens]:
        return _by_pool(Vocabulary([tokenize(texts)]).references[0], pool_sizes)

    if isinstance(metric, bleu.Bleu):
        return map(_bleu, words(metric.words))
    if isinstance(metric, chrf.Chrf):
        characters = _by_pool(character_tokens(texts), pool_sizes)
        of_characters = (_chrf(pool, chrf.CHARACTER_ORDERS) for pool in characters)
        if not metric.word_orders:
            return of_characters
        of_words = (_chrf(pool, metric.word_orders) for pool in words(tokenize_chrf))
        return (np.concatenate(both, axis=-1) for both in zip(of_characters, of_words, strict=True))
    if isinstance(metric, ErrorRate):
        bounds = pairwise(accumulate(pool_sizes, initial=0))
        return (metric.among(texts[first:last]) for first, last in bounds)
    if isinstance(metric, Rouge) and not _compares_lines(metric, texts):
        tokenized = words(lambda segments: rouge_words(segments, metric.options))
        return (_rouge(pool, metric.kind) for pool in tokenized)
    return (_one_by_one(metric, pool) for pool in pools)


def _compares_lines(rouge: Rouge, texts: Sequence[str]) -> bool:
    """Return whether this is ROUGE-Lsum on texts where it may differ from ROUGE-L."""
    return rouge.kind == "Lsum" and (rouge.splits_sentences or "\n" in "".join(texts))


def _by_pool(tokens: Tokens, pool_sizes: Sequence[int]) -> Iterator[Tokens]:
    """Cut the tokens of all the candidates into those of each pool."""
    bounds = np.concatenate([[0], np.cumsum(tokens.lengths)])
    for first, last in pairwise(accumulate(pool_sizes, initial=0)):
        yield Tokens(tokens.ids[bounds[first] : bounds[last]], tokens.lengths[first:last])


def _matches(pool: Tokens, orders: int) -> Ints:
    """Return the clipped matches of every pair, as `candidates x candidates x orders`.

    The n-grams grow by one token for each order. A place is an index into `pool.ids`. `places`
    holds the place of each n-gram's last token, and `grams` holds a number for the tokens before
    it, which is the same wherever those are the same.
    """
    size = len(pool.lengths)
    owners = np.repeat(np.arange(size), pool.lengths)  # This is the candidate at each place.
    ends = np.cumsum(pool.lengths)[owners]
    places = np.arange(len(pool.ids))
    grams = np.zeros(len(places), np.intp)
    matches = np.zeros((size, size, orders), np.intp)
    id_bits = int(pool.ids.max(initial=0)).bit_length()
    for order in range(orders):
        if not len(places):
            break
        # Places stay in order within an n-gram, and so do their owners.
        keys, places = _sorted((grams << id_bits) | pool.ids[places], places, len(owners))
        opens_gram = _opens_run(keys)
        grams = np.cumsum(opens_gram) - 1
        features, is_shared = _features(grams, opens_gram, owners[places], size)
        matches[..., order] = features.T @ features
        # An n-gram of only one candidate matches nothing, and nor does any that it starts.
        grows = is_shared & (places + 1 < ends[places])
        places, grams = places[grows] + 1, grams[grows]
    # A candidate matches itself in full, also in the n-grams that it shares with no other.
    matches[np.arange(size), np.arange(size)] = ngram_totals(pool.lengths, orders)
    return matches


def _features(
    grams: Ints, opens_gram: NDArray[np.bool_], owners: Ints, size: int
) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
    """Return which candidate has which feature, and whether each occurrence's n-gram is shared.

    The arrays have an item for each occurrence of an n-gram, sorted by n-gram and then by owner.
    The matrix is `features x candidates`. An n-gram that several candidates share has as many
    rows as the most times that one of them has it, and any other n-gram has none.
    """
    gram_starts = np.flatnonzero(opens_gram)
    # A run is all the occurrences of one n-gram in one candidate.
    opens_run = opens_gram | _opens_run(owners)
    indices = np.arange(len(grams))
    place_in_run = indices - np.maximum.accumulate(indices * opens_run)

    gram_is_shared = np.add.reduceat(opens_run, gram_starts, dtype=np.intp) > 1
    longest_runs = np.maximum.reduceat(place_in_run, gram_starts) + 1
    row_counts = np.where(gram_is_shared, longest_runs, 0)
    first_rows = np.cumsum(row_counts) - row_counts

    is_shared = gram_is_shared[grams]
    features = np.zeros((row_counts.sum(), size), np.float32)
    features[(first_rows[grams] + place_in_run)[is_shared], owners[is_shared]] = 1
    return features, is_shared


def _opens_run(values: Ints) -> NDArray[np.bool_]:
    """Return whether each value differs from the one before it. The first always does."""
    return np.concatenate([[True], values[1:] != values[:-1]])


def _sorted(keys: Ints, places: Ints, bound: int) -> tuple[Ints, Ints]:
    """Return both arrays sorted by key and then by place. Every place is below `bound`.

    Where both fit into one integer, sorting that is several times faster than an argsort.
    """
    place_bits = bound.bit_length()
    if int(keys.max()).bit_length() + place_bits > 63:
        order = np.lexsort((places, keys))
        return keys[order], places[order]
    packed = (keys << place_bits) | places
    packed.sort()
    place_mask = (1 << place_bits) - 1
    return packed >> place_bits, packed & place_mask


def _bleu(pool: Tokens) -> Statistics:
    matches = _matches(pool, bleu.ORDERS)
    output_lengths, reference_lengths = np.broadcast_arrays(pool.lengths[:, None], pool.lengths)
    totals = ngram_totals(output_lengths, bleu.ORDERS)
    return np.dstack([output_lengths, reference_lengths, matches, totals])


def _chrf(pool: Tokens, orders: int) -> Statistics:
    size = len(pool.lengths)
    reference_totals = ngram_totals(pool.lengths, orders)
    # chrF counts an output's n-grams only in the orders that its reference has too.
    output_totals = np.where(reference_totals > 0, reference_totals[:, None], 0)
    columns = np.broadcast_arrays(output_totals, reference_totals, _matches(pool, orders))
    return np.stack(columns, axis=-1).reshape(size, size, -1)


def _rouge(pool: Tokens, kind: str) -> Statistics:
    if kind.isdigit():
        matches = _matches(pool, int(kind))[..., -1]
        totals = ngram_totals(pool.lengths, int(kind))[..., -1]
    else:
        lines = [line.tolist() for line in np.split(pool.ids, np.cumsum(pool.lengths)[:-1])]
        matches = Subsequences(lines).by_line(lines)
        totals = pool.lengths
    precision = divide(matches, totals[:, None])
    recall = divide(matches, totals)
    f1 = divide(2 * precision * recall, precision + recall)
    return np.dstack([precision, recall, f1, np.ones_like(f1)])


def _one_by_one(metric: Metric, pool: Sequence[str]) -> Statistics:
    """Score one candidate at a time, as TER, plug-ins and summaries of several sentences need."""
    scorer = metric.index([pool])
    return np.stack([scorer([candidate] * len(pool)) for candidate in pool])

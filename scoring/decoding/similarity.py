"""Every candidate's score against every other, for one segment at a time.

Count the k-th occurrence of an n-gram in a candidate as a feature of its own. Clipped matches are
then the features that two candidates share, and one matrix product gives them for all pairs.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, chain, pairwise

import numpy as np

from scoring.metrics import bleu, chrf
from scoring.metrics.base import Metric, Scores, Statistics, divide, normalized
from scoring.metrics.blocks import BLOCK_CHARACTERS, cut
from scoring.metrics.lcs import Subsequences
from scoring.metrics.ngrams import Ints, Tokens, character_tokens, ngram_totals
from scoring.metrics.rouge import Rouge
from scoring.metrics.rouge_tokenizers import rouge_words
from scoring.metrics.tokenizers import Tokenizer, tokenize_chrf
from scoring.metrics.words import Vocabulary

Pools = Sequence[Sequence[str]]


def matrices(metric: Metric, pools: Pools) -> Iterator[Scores]:
    """For each pool: `[i, j]` scores candidate i with candidate j as its reference."""
    sizes = np.array([sum(map(len, pool)) + len(pool) for pool in pools], np.intp)
    for block in cut(sizes, 4 * BLOCK_CHARACTERS) if len(pools) else ():
        yield from map(metric.segment_scores, _statistics(metric, pools[block]))


def _statistics(metric: Metric, pools: Pools) -> Iterator[Statistics]:
    texts = normalized(list(chain.from_iterable(pools)), metric.options)
    counts = list(map(len, pools))

    def words(tokenize: Tokenizer) -> Iterator[Tokens]:
        return _by_pool(Vocabulary([tokenize(texts)]).references[0], counts)

    if isinstance(metric, bleu.Bleu):
        return map(_bleu, words(metric.words))
    if isinstance(metric, chrf.Chrf):
        characters = _by_pool(character_tokens(texts), counts)
        parts = [(_chrf(pool, chrf.CHARACTER_ORDERS) for pool in characters)]
        if metric.word_orders:
            parts.append(_chrf(pool, metric.word_orders) for pool in words(tokenize_chrf))
        return (np.concatenate(orders, axis=-1) for orders in zip(*parts, strict=True))
    if isinstance(metric, Rouge) and (metric.kind != "Lsum" or "\n" not in "".join(texts)):
        tokenized = words(lambda segments: rouge_words(segments, metric.options))
        return (_rouge(pool, metric.kind) for pool in tokenized)
    return (_one_by_one(metric.index, pool) for pool in pools)


def _by_pool(tokens: Tokens, counts: Sequence[int]) -> Iterator[Tokens]:
    ends = np.concatenate([[0], np.cumsum(tokens.lengths)])
    for first, last in pairwise(accumulate(counts, initial=0)):
        yield Tokens(tokens.ids[ends[first] : ends[last]], tokens.lengths[first:last])


def _matches(pool: Tokens, orders: int) -> Ints:
    """Clipped matches: `candidates x candidates x orders`."""
    size = len(pool.lengths)
    owners = np.repeat(np.arange(size), pool.lengths)
    ends = np.cumsum(pool.lengths)[owners]
    places = np.arange(len(pool.ids))
    grams = np.zeros(len(places), np.intp)
    matches = np.zeros((size, size, orders), np.intp)
    id_bits = int(pool.ids.max(initial=0)).bit_length()
    for order in range(orders):
        if not len(places):
            break
        # Places stay in order within an n-gram, and so do their owners.
        keys, places = _sorted(grams << id_bits | pool.ids[places], places, len(owners))
        own = owners[places]
        new_gram = np.concatenate([[True], keys[1:] != keys[:-1]])
        new_run = new_gram | np.concatenate([[True], own[1:] != own[:-1]])
        grams, firsts = np.cumsum(new_gram) - 1, np.flatnonzero(new_gram)
        at = np.arange(len(places))
        occurrence = at - np.maximum.accumulate(at * new_run)
        # An n-gram of only one candidate matches nothing, and nor does any that it starts.
        is_shared = np.add.reduceat(new_run, firsts, dtype=np.intp) > 1
        rows = (np.maximum.reduceat(occurrence, firsts) + 1) * is_shared
        shared = is_shared[grams]
        features = np.zeros((rows.sum(), size), np.float32)
        features[((np.cumsum(rows) - rows)[grams] + occurrence)[shared], own[shared]] = 1
        matches[..., order] = features.T @ features
        longer = shared & (places + 1 < ends[places])
        places, grams = places[longer] + 1, grams[longer]
    matches[np.arange(size), np.arange(size)] = ngram_totals(pool.lengths, orders)
    return matches


def _sorted(keys: Ints, places: Ints, bound: int) -> tuple[Ints, Ints]:
    """By key, then by place. Both in one integer sort several times faster than an argsort."""
    bits = bound.bit_length()
    if int(keys.max()).bit_length() + bits > 63:
        order = np.lexsort((places, keys))
        return keys[order], places[order]
    packed = keys << bits | places
    packed.sort()
    return packed >> bits, packed & (1 << bits) - 1


def _bleu(pool: Tokens) -> Statistics:
    matches = _matches(pool, bleu.ORDERS)
    output, reference = np.broadcast_arrays(pool.lengths[:, None], pool.lengths)
    return np.dstack([output, reference, matches, ngram_totals(output, bleu.ORDERS)])


def _chrf(pool: Tokens, orders: int) -> Statistics:
    totals = ngram_totals(pool.lengths, orders)
    columns = np.broadcast_arrays(totals[:, None] * (totals > 0), totals, _matches(pool, orders))
    return np.stack(columns, axis=-1).reshape(len(totals), len(totals), -1)


def _rouge(pool: Tokens, kind: str) -> Statistics:
    if kind.isdigit():
        matches = _matches(pool, int(kind))[..., -1]
        units = ngram_totals(pool.lengths, int(kind))[..., -1]
    else:
        lines = [line.tolist() for line in np.split(pool.ids, np.cumsum(pool.lengths)[:-1])]
        matches, units = Subsequences(lines).by_line(lines), pool.lengths
    precision, recall = divide(matches, units[:, None]), divide(matches, units)
    f1 = divide(2 * precision * recall, precision + recall)
    return np.dstack([precision, recall, f1, np.ones_like(f1)])


def _one_by_one(
    index: Callable[[Pools], Callable[[Sequence[str]], Statistics]], pool: Sequence[str]
) -> Statistics:
    """For TER, plug-ins and summaries of several lines."""
    scorer = index([pool])
    return np.stack([scorer([candidate] * len(pool)) for candidate in pool])

"""The tokens that a metric counts, and where in the text as written each of them stands."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import islice

import regex

from scoring.comparison import words
from scoring.comparison.spans import RewrittenText, Span, merged
from scoring.errors import InputError
from scoring.metrics import Metric, MetricOptions
from scoring.metrics.base import normalized
from scoring.metrics.bleu import Bleu
from scoring.metrics.chrf import Chrf, ChrfPlusPlus
from scoring.metrics.error_rates import Cer, Wer
from scoring.metrics.rouge import Rouge
from scoring.metrics.rouge_tokenizers import rouge_words
from scoring.metrics.ter import Ter, ter_words
from scoring.metrics.tokenizers import Tokenizer, tokenize_chrf

# A part is the least that a tokenizer rewrites at once. That is a grapheme, or else an entity, a
# tag or a hyphenated line break, which 13a undoes. Every part ends where a grapheme does.
_PART = regex.compile(
    r"(?i:&(?:amp;lt|amp;gt|quot|amp|lt|gt)(?=;)|<skipped(?=>)|-\n)?" + words.GRAPHEME
)
_SENTENCEPIECE_SPACE = "▁"
# A token is looked for at most this many characters after the end of the one before it.
_MOST_SKIPPED = 20


@dataclass(frozen=True)
class Phrase:
    """Tokens that follow each other."""

    tokens: tuple[str, ...]

    @classmethod
    def of(cls, spaced: str) -> "Phrase":
        return cls(tuple(spaced.split()))

    @cached_property
    def spaced(self) -> str:
        """Return the tokens with a space between any two. No token holds white space itself."""
        return " ".join(self.tokens)

    @property
    def text(self) -> str:
        """Return the phrase as it is printed."""
        return words.join(self.tokens)


class Tokenization:
    """One way to split text into tokens. `description` tells a reader which, in whole sentences.

    A tokenizer that stems comes with `unstemmed`, which gives the same words as they are written.
    """

    def __init__(
        self,
        description: str,
        tokenizer: Tokenizer,
        options: MetricOptions,
        unstemmed: Tokenizer | None = None,
    ) -> None:
        self.description = description
        if options.normalize:
            self.description += " The text is first put into Unicode's form NFC."
        self._tokenizer = tokenizer
        self._options = options
        self._unstemmed = unstemmed
        self._rewritten_parts: dict[str, str] = {}

    def spaced(self, segments: Sequence[str]) -> list[str]:
        """Return each segment's tokens, with a space between any two."""
        return [" ".join(tokens) for tokens in self._split(segments, self._tokenizer)]

    def locate(self, phrases: Collection[Phrase], text: str) -> dict[Phrase, list[Span]]:
        """Return the spans of the text that hold each phrase, for the phrases that it has."""
        [tokens] = self._split([text], self._tokenizer)
        written = self._split([text], self._unstemmed)[0] if self._unstemmed else tokens
        rewritten = self._rewrite(text)
        starts, ends = _find_in_turn(written, rewritten.text)

        spaced = f" {' '.join(tokens)} "
        found = {}
        for phrase in phrases:
            if f" {phrase.spaced} " not in spaced:
                continue
            spans = []
            for first in _occurrences(phrase, tokens):
                start, end = starts[first], ends[first + len(phrase.tokens) - 1]
                if start < end:
                    spans.append(rewritten.original(start, end))
            found[phrase] = merged(spans)
        return found

    def _split(self, segments: Sequence[str], tokenizer: Tokenizer) -> list[list[str]]:
        found = tokenizer(normalized(segments, self._options))
        tokens = found.strings()
        return [list(islice(tokens, length)) for length in found.lengths.tolist()]

    def _rewrite(self, text: str) -> RewrittenText:
        """Return the text as its tokens spell it.

        A tokenizer may change the case or the Unicode form, undo an entity or drop a character.
        To learn what it makes of each part of the text, we give it that part alone.
        """
        parts = _PART.findall(text)
        known = self._rewritten_parts
        if new_parts := [part for part in set(parts) if part not in known]:
            split_parts = self._split(new_parts, self._unstemmed or self._tokenizer)
            for part, tokens in zip(new_parts, split_parts, strict=True):
                known[part] = _without_context("".join(tokens))
        return RewrittenText(parts, [known[part] for part in parts])


def _without_context(token: str) -> str:
    """Return the token without what depends on its neighbours: a word's start, a final sigma."""
    return token.replace(_SENTENCEPIECE_SPACE, "").replace("ς", "σ")


def _occurrences(phrase: Phrase, tokens: Sequence[str]) -> list[int]:
    """Return the place among the tokens at which each occurrence of the phrase starts."""
    first, length = phrase.tokens[0], len(phrase.tokens)
    candidates = [at for at, token in enumerate(tokens) if token == first]
    return [at for at in candidates if tuple(tokens[at : at + length]) == phrase.tokens]


def _find_in_turn(tokens: Sequence[str], text: str) -> tuple[list[int], list[int]]:
    """Return where each token starts and ends in a text that consists of them, without spaces.

    A token that is not in its place ends where it starts, so it is left unmarked.
    """
    starts, ends = [], []
    done = 0
    for token in map(_without_context, tokens):
        # The bound keeps this linear where a tokenizer reads a text otherwise than its parts.
        start = text.find(token, done, done + len(token) + _MOST_SKIPPED)
        if start < 0:
            start = done
        else:
            done = start + len(token)
        starts.append(start)
        ends.append(done)
    return starts, ends


def tokenization_of(metric: Metric, lang: str) -> Tokenization:
    """Return the metric's own tokenization, or BLEU's where it has none that we know.

    If the tokenizer cannot be loaded, the built-in one for the language `lang` stands in.
    """
    options = replace(metric.options, lang=metric.options.lang or lang)
    if isinstance(metric, Rouge):
        return _of_rouge(options)
    if isinstance(metric, Ter):
        return _of_ter(options)
    if isinstance(metric, Wer):
        return _of_wer(metric)
    if isinstance(metric, ChrfPlusPlus):
        description = (
            "The tokens are chrF++'s own words: what stands between spaces, with one punctuation "
            "mark split off."
        )
        return Tokenization(description, tokenize_chrf, options)
    try:
        return _of_bleu_for(metric, options)
    except InputError:
        opening = (
            f"The tokenizer {options.tokenize} cannot be loaded here, so the counts may differ "
            "from BLEU's. The tokens are those"
        )
        return _of_bleu(Bleu(replace(options, tokenize=None)), opening)


def _of_bleu_for(metric: Metric, options: MetricOptions) -> Tokenization:
    if isinstance(metric, Bleu):
        return _of_bleu(metric, "The tokens are BLEU's own, those")
    if isinstance(metric, Chrf):
        reason = "chrF counts characters and has no words"
    elif isinstance(metric, Cer):
        reason = "CER counts characters and has no words"
    else:
        reason = f"{metric.label} does not tell its tokens"
    return _of_bleu(Bleu(options), f"{reason}, so the tokens are BLEU's, those")


def _of_bleu(bleu: Bleu, opening: str) -> Tokenization:
    """Return BLEU's tokenization, whose description goes on from the words `opening`."""
    bleu.words([""])  # A tokenizer loads its model on first use, and that may fail.
    case = "in lower case" if bleu.options.lowercase else "and letter case counts"
    description = f"{opening} of the tokenizer “{bleu.tokenizer}”, {case}."
    return Tokenization(description, bleu.words, bleu.options)


def _of_ter(options: MetricOptions) -> Tokenization:
    words = "what stands between spaces"
    if options.ter_normalized:
        words += " after its normalization"
    if options.ter_normalized and options.ter_asian_support:
        words += ", which splits Chinese and Japanese text too"
    if options.ter_no_punct:
        words += ", without punctuation"
    case = "and letter case counts" if options.ter_case_sensitive else "in lower case"
    description = f"The tokens are TER's own: {words}, {case}."
    return Tokenization(description, partial(ter_words, options=options), options)


def _of_wer(wer: Wer) -> Tokenization:
    punctuation = ", without punctuation" if wer.options.wer_no_punct else ""
    case = "in lower case" if wer.options.wer_lowercase else "and letter case counts"
    description = f"The tokens are WER's own: what stands between spaces{punctuation}, {case}."
    return Tokenization(description, wer.words, wer.options)


def _of_rouge(options: MetricOptions) -> Tokenization:
    letters = "ASCII letters" if options.rouge_tokenize == "ascii" else "letters"
    description = f"The tokens are ROUGE's own: words of {letters} and digits, in lower case"
    tokenizer = partial(rouge_words, options=options)
    if not options.stem:
        return Tokenization(f"{description}.", tokenizer, options)
    unstemmed = partial(rouge_words, options=replace(options, stem=False))
    return Tokenization(f"{description} and stemmed.", tokenizer, options, unstemmed)

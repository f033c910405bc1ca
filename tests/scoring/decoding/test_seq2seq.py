import pytest

from scoring import InputError
from scoring.decoding import beam_search, greedy, sample
from tests.scoring.decoding.oracles import PREFIX, T5, generate
from tests.scoring.neural import require_neural

torch, transformers = require_neural()

from scoring.decoding.seq2seq import Seq2Seq  # noqa: E402

pytestmark = pytest.mark.filterwarnings("error::FutureWarning")

TEXTS = [
    "Thank you.",
    "The ferry leaves at noon.",
    "Snow blocked the narrow road, so the children stayed at home and played cards all day.",
]
LIMIT = 14  # cuts the last one short


@pytest.fixture(scope="module")
def t5():
    return Seq2Seq(T5)


@pytest.fixture(scope="module")
def bart(t5, tmp_path_factory):
    """A tiny random model in a folder, with a forced first token and a banned one."""
    torch.manual_seed(0)
    sizes = {"layers": 1, "attention_heads": 2, "ffn_dim": 16}
    config = transformers.BartConfig(
        vocab_size=12,
        d_model=16,
        init_std=0.5,
        forced_eos_token_id=None,
        **{f"{side}_{key}": n for side in ("encoder", "decoder") for key, n in sizes.items()},
    )
    network = transformers.BartForConditionalGeneration(config)
    network.generation_config = transformers.GenerationConfig(
        decoder_start_token_id=2, eos_token_id=2, forced_bos_token_id=4, bad_words_ids=[[7]]
    )
    folder = tmp_path_factory.mktemp("bart")
    network.save_pretrained(folder)
    t5.tokenizer.save_pretrained(folder)
    return Seq2Seq(str(folder))


@pytest.fixture(scope="module")
def sources(t5):
    return t5.encode([PREFIX + text for text in TEXTS])


def test_greedy_search_equals_generate(t5, sources):
    found = greedy(t5.given(sources), 3, max_length=LIMIT)
    assert [one.tokens for one in found] == generate(t5, sources, LIMIT)
    assert [one.tokens[-1] == t5.eos for one in found] == [True, True, False]


@pytest.mark.parametrize(("early_stop", "exponent"), [(True, 1.0), (False, 1.0), (False, 0.6)])
def test_every_hypothesis_of_beam_search_equals_that_of_generate(t5, sources, early_stop, exponent):
    ours = {"width": 3, "exponent": exponent, "early_stop": early_stop}
    theirs = {"num_beams": 3, "length_penalty": exponent, "early_stopping": early_stop or "never"}
    found = beam_search(t5.given(sources), 3, max_length=LIMIT, **ours)
    assert [one.tokens for beam in found for one in beam] == generate(
        t5, sources, LIMIT, num_return_sequences=3, **theirs
    )


def test_the_cache_gives_samples_the_probabilities_of_a_pass_without_it(t5, sources):
    found = sample(t5.given(sources), range(3), 2, max_length=LIMIT)
    for source, samples in zip(sources, found, strict=True):
        for one in samples:
            loss = t5.network(torch.tensor([source]), labels=torch.tensor([one.tokens])).loss
            assert one.log_prob == pytest.approx(-loss.item() * len(one.tokens), abs=1e-3)


def test_a_model_in_a_folder_keeps_its_forced_and_banned_tokens(bart):
    sources = [[5, 6, 2], [8, 9, 10, 11, 3, 2], [7, 2]]
    assert bart.start == [2, 4]
    found = greedy(bart.given(sources), 3, max_length=8)
    assert [one.tokens for one in found] == generate(bart, sources, 8, pad_token_id=1)
    drawn = sample(bart.given(sources), range(3), 200, max_length=8)
    assert {token for many in drawn for one in many for token in one.tokens} == {*range(12)} - {7}


def test_what_cannot_be_loaded_is_refused_with_its_name(bart, tmp_path):
    folder = bart.network.name_or_path
    with pytest.raises(InputError, match=f"{tmp_path.name} could not be loaded"):
        Seq2Seq(str(tmp_path))
    with pytest.raises(InputError, match="device abacus"):
        Seq2Seq(folder, "abacus")
    with pytest.raises(InputError, match="no token “deu_Latn”"):
        Seq2Seq(folder, first_token="deu_Latn")

"""A model is loaded from the Hugging Face hub or from a folder. This needs the `neural` extra."""

from typing import Any

from scoring.errors import InputError
from scoring.metrics import extras


def require(what: str) -> None:
    """Refuse `what` unless the `neural` extra is installed."""
    extras.require(what, extras.NEURAL)


def load(name: str, kind: Any, device: str = "cpu") -> tuple[Any, Any]:
    """Return the tokenizer and the network, which is loaded by the transformers class `kind`.

    Code that comes with a model is never run.
    """
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        network = kind.from_pretrained(name, trust_remote_code=False)
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    # The hub's client, the file formats and the models each raise errors of their own.
    except Exception as error:
        cause = str(error).strip().partition("\n")[0]
        raise InputError(
            f"The model {name} could not be loaded from the Hugging Face hub or a folder: {cause}"
        ) from error
    try:
        return tokenizer, network.to(device).eval().requires_grad_(False)
    except (RuntimeError, AssertionError, ImportError) as error:
        raise InputError(f"The device {device} cannot be used: {error}") from error


def most_tokens(network: Any, config: Any) -> int | None:
    """Return how many tokens an encoder or a decoder has positions for, or None if it does not say.

    RoBERTa and its kin count positions from just after the padding token's id, so the 514 of
    their configuration are room for 512 tokens.
    """
    positions: int | None = getattr(config, "max_position_embeddings", None)
    if positions is None or positions < 0:  # XLNet says -1, as it has no limit.
        return None
    for name, module in network.named_modules():
        padding: int | None = getattr(module, "padding_idx", None)
        if name.endswith("position_embeddings") and padding is not None:
            return positions - padding - 1
    return positions

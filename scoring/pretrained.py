"""Loading a model from the Hugging Face hub or a folder. It needs the `neural` extra."""

from typing import Any

from scoring.errors import InputError
from scoring.metrics import extras


def require(what: str) -> None:
    extras.require(what, "neural", ["torch", "transformers"])


def load(name: str, kind: Any, device: str = "cpu") -> tuple[Any, Any]:
    """The tokenizer and the network. Code that comes with a model is never run."""
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        network = kind.from_pretrained(name, trust_remote_code=False)
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    except Exception as error:  # the hub's client, the formats and the models each have their own
        cause = str(error).strip().partition("\n")[0]
        raise InputError(
            f"The model {name} could not be loaded from the Hugging Face hub or a folder: {cause}"
        ) from error
    try:
        return tokenizer, network.to(device).eval().requires_grad_(False)
    except (RuntimeError, AssertionError, ImportError) as error:
        raise InputError(f"The device {device} cannot be used: {error}") from error

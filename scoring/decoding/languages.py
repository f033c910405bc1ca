"""The languages that a multilingual tokenizer, such as that of NLLB, M2M or mBART-50, can mark."""

from typing import Any

_MOST_EXAMPLES = 6


def language_tokens(tokenizer: Any) -> dict[str, str]:
    """Return the token for each language's code, or nothing if the tokenizer marks no language.

    The token is mostly the code itself, but some models put it between underscores: `__de__`.
    """
    if not hasattr(tokenizer, "set_src_lang_special_tokens"):
        return {}
    if hasattr(tokenizer, "lang_code_to_token"):  # M2M's need not be among its special tokens.
        return dict(tokenizer.lang_code_to_token)
    with_other_roles = tokenizer.special_tokens_map.values()
    tokens = [*getattr(tokenizer, "lang_code_to_id", ()), *tokenizer.all_special_tokens]
    return {token.strip("_"): token for token in tokens if token not in with_other_roles}


def examples(names: list[str], wanted: str) -> str:
    """Return a few of the codes or tokens, if possible those that begin like the wanted one."""
    wanted = wanted.strip("_").lower()
    for letters in (3, 2, 0):
        alike = [name for name in names if name.strip("_").lower().startswith(wanted[:letters])]
        if alike:
            break
    return ", ".join(alike[:_MOST_EXAMPLES])

"""A setting of the memory allocator, for processes that do nothing but score."""

_KEPT_BYTES = 8 << 20


def keep_freed_memory() -> None:
    """Have glibc reuse the memory of freed arrays, where it would fetch new pages for each.

    It raises its limit for that to the largest block that was freed so far. Nothing is written to
    this block, so it costs no memory, and other systems are not affected.
    """
    bytes(_KEPT_BYTES)

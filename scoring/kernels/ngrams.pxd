# The C types of ngrams.py. Cython infers those of the local variables that are not named here.

cimport cython

ctypedef unsigned int u32
ctypedef unsigned long long u64

cdef Py_ssize_t MOST_TOKENS, SLOTS_PER_NODE
cdef u64 ALL_64_BITS


@cython.locals(
    bounds="unsigned int[::1]", points="unsigned int[::1]", lengths="unsigned int[::1]",
    kept=Py_ssize_t, position=Py_ssize_t, character=Py_UCS4,
)
cpdef drop_spaces(str text, const Py_ssize_t[::1] widths)


@cython.locals(matcher=NgramMatcher, matches="unsigned int[::1]", cell=Py_ssize_t)
cpdef count_matches(
    const u32[::1] ids,
    const Py_ssize_t[::1] lengths,
    Py_ssize_t references,
    Py_ssize_t outputs,
    Py_ssize_t orders,
)


cdef zeros(Py_ssize_t count)


@cython.locals(bounds="unsigned int[::1]")
cdef find_bounds(const Py_ssize_t[::1] lengths, Py_ssize_t total)


@cython.final
cdef class NgramMatcher:
    cdef const u32[::1] ids
    cdef u32[::1] bounds, positions, parents, candidates, heads, next_in_chain, allowed, marks
    cdef u64[::1] keys
    cdef u64 multiplier
    cdef Py_ssize_t references, texts, segments, segment, nodes, shift, read, written

    @cython.locals(count=Py_ssize_t)
    cdef Py_ssize_t count_tokens(self, Py_ssize_t segment, Py_ssize_t texts) noexcept
    @cython.locals(candidate=Py_ssize_t)
    cdef void start(self, Py_ssize_t segment) noexcept
    cdef void start_order(self) noexcept
    cdef void empty_table(self) noexcept
    @cython.locals(first=Py_ssize_t, written=Py_ssize_t, candidate=Py_ssize_t, node=u32)
    cdef void add_reference(self, Py_ssize_t text) noexcept
    @cython.locals(first=Py_ssize_t, written=Py_ssize_t, candidate=Py_ssize_t, matches=u32)
    cdef u32 match_output(self, Py_ssize_t text) noexcept
    cdef void finish_text(self, Py_ssize_t text, Py_ssize_t written) noexcept
    cdef inline u32 count(self, u32 node, u32 first) noexcept
    cdef inline u64 slot(self, u64 key) noexcept
    @cython.locals(node=u32)
    cdef inline u32 find(self, u64 key) noexcept
    cdef u32 insert(self, u64 key) noexcept


cdef u64 make_key(u64 parent, u32 token) noexcept


@cython.locals(bits=Py_ssize_t, slots=Py_ssize_t)
cdef Py_ssize_t slot_bits(Py_ssize_t nodes) noexcept

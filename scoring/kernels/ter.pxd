# The C types of ter.py. Cython infers those of the local variables that are not named here,
# except that it takes the result of a comparison for a Python object.

cimport cython

cdef Py_ssize_t BAND, LONGEST_SHIFT, FARTHEST_SHIFT, MOST_CANDIDATES, OUTSIDE_THE_BAND

cdef zeros(Py_ssize_t count)


@cython.final
cdef class BandedTable:
    cdef unsigned int[::1] output, reference
    cdef int[::1] first, end, cells
    cdef long long[::1] base
    cdef Py_ssize_t last_row, last_column, spare, spare_width

    cdef Py_ssize_t distance(self) noexcept
    cdef Py_ssize_t cell(self, Py_ssize_t row, Py_ssize_t column) noexcept
    cdef void refill_after(self, Py_ssize_t unchanged_words) noexcept
    @cython.locals(diagonal=Py_ssize_t, above=Py_ssize_t, left=Py_ssize_t, differ=bint)
    cdef void fill_row(
        self, Py_ssize_t row, unsigned int word, Py_ssize_t base_above, Py_ssize_t base
    ) noexcept
    cdef Py_ssize_t try_swap(self, Py_ssize_t start, Py_ssize_t middle, Py_ssize_t stop) noexcept
    cdef void swap(self, Py_ssize_t start, Py_ssize_t middle, Py_ssize_t stop) noexcept
    cdef void reverse(self, Py_ssize_t start, Py_ssize_t stop) noexcept


@cython.locals(first="int[::1]", end="int[::1]", reach=Py_ssize_t, diagonal=Py_ssize_t, slope=double)
cdef BandedTable forward_table(output, reference)


@cython.locals(first="int[::1]", end="int[::1]")
cdef BandedTable backward_table(output, reference, BandedTable forward)


@cython.final
cdef class ShiftSearch:
    cdef unsigned int[::1] output, reference
    cdef int[::1] output_is_wrong, reference_is_wrong, words_for, starts, lengths, targets
    cdef Py_ssize_t output_length, reference_length, candidates
    cdef BandedTable forward, backward

    cdef bint make_best_shift(self) noexcept
    @cython.locals(differ=bint)
    cdef void align(self) noexcept
    cdef void find_candidates(self) noexcept
    @cython.locals(is_there_already=bint)
    cdef void add_phrases(self, Py_ssize_t start, Py_ssize_t place) noexcept
    cdef void add_targets(self, Py_ssize_t start, Py_ssize_t length, Py_ssize_t place) noexcept
    cdef bint wins(self, Py_ssize_t candidate, Py_ssize_t other) noexcept
    cdef (Py_ssize_t, Py_ssize_t, Py_ssize_t) as_swap(self, Py_ssize_t candidate) noexcept
    cdef Py_ssize_t distance_after(self, Py_ssize_t candidate) noexcept

"""The number of edits that TER counts between one output and one reference.

TER shifts a phrase of the output for as long as that lowers the edit distance. Every limit and
every choice on a tie below is sacreBLEU's, since each can change the count.

The distance is a shortest path through a band of the usual table. There are two such tables, one
filled from the start of the texts and one from their end. A shift changes only the rows between
its two places, so trying it costs only those rows, however long the texts are.
"""

from __future__ import annotations

import math
from array import array

# The band reaches this many columns to each side of the table's diagonal.
BAND = 25
LONGEST_SHIFT = 10
# A phrase is matched with a place in the reference that is at most this far from its own.
FARTHEST_SHIFT = 50
# The search ends once it has found this many candidates in all, without making a last shift.
MOST_CANDIDATES = 1000
OUTSIDE_THE_BAND = 1 << 30


def count_edits(output: array[int], reference: array[int]) -> int:
    """Return the shifts, insertions, deletions and substitutions that TER needs.

    Both arrays have the type code "I", and a number for each word.
    """
    if not output or not reference:
        return len(output) + len(reference)
    search = ShiftSearch(output[:], reference)
    shifts = 0
    while search.make_best_shift():
        shifts += 1
    return shifts + search.forward.distance()


def zeros(count: int) -> array[int]:
    return array("i", [0]) * count


class BandedTable:
    """Row i and column j hold the edits between the first i output and j reference words.

    Row i has the columns from `first[i]` to below `end[i]`, and its column j is stored in
    `cells[base[i] + j]`. Two spare rows follow the others, for trying a shift.
    """

    def __init__(
        self, output: array[int], reference: array[int], first: array[int], end: array[int]
    ) -> None:
        self.output, self.reference, self.first, self.end = output, reference, first, end
        self.last_row, self.last_column = len(output), len(reference)
        self.base = array("q", [0]) * (self.last_row + 1)
        size = 0
        self.spare_width = 0
        for row in range(self.last_row + 1):
            width = self.end[row] - self.first[row]
            self.base[row] = size - self.first[row]
            self.spare_width = max(self.spare_width, width)
            size += width
        self.spare = size
        self.cells = zeros(size + 2 * self.spare_width)
        for column in range(self.end[0]):
            self.cells[column] = column
        self.refill_after(0)

    def distance(self) -> int:
        return self.cell(self.last_row, self.last_column)

    def cell(self, row: int, column: int) -> int:
        if self.first[row] <= column < self.end[row]:
            return self.cells[self.base[row] + column]
        return OUTSIDE_THE_BAND

    def refill_after(self, unchanged_words: int) -> None:
        for row in range(unchanged_words + 1, self.last_row + 1):
            self.fill_row(row, self.output[row - 1], self.base[row - 1], self.base[row])

    def fill_row(self, row: int, word: int, base_above: int, base: int) -> None:
        """Compute a row for this output word from the row above it. Either may be a spare one."""
        first, end, end_above = self.first[row], self.end[row], self.end[row - 1]
        diagonal = left = OUTSIDE_THE_BAND
        if first > self.first[row - 1]:
            diagonal = self.cells[base_above + first - 1]
        elif first == 0:
            diagonal = self.cells[base_above]
            left = self.cells[base] = diagonal + 1
            first = 1
        for column in range(first, end):
            above = self.cells[base_above + column] if column < end_above else OUTSIDE_THE_BAND
            differ = word != self.reference[column - 1]
            # The cell to the left comes last, as only that step must wait for the one before.
            edits = min(diagonal + differ, above + 1)
            left = self.cells[base + column] = min(edits, left + 1)
            diagonal = above

    def try_swap(self, start: int, middle: int, stop: int) -> int:
        """Fill row `stop` as if `swap` had been called, and return where it is stored."""
        base = self.base[start]
        position = middle
        for row in range(start + 1, stop + 1):
            if position == stop:
                position = start
            base_above = base
            base = self.spare + (row & 1) * self.spare_width - self.first[row]
            self.fill_row(row, self.output[position], base_above, base)
            position += 1
        return base

    def swap(self, start: int, middle: int, stop: int) -> None:
        """Swap the words from `start` to `middle` with those from `middle` to `stop`."""
        self.reverse(start, middle)
        self.reverse(middle, stop)
        self.reverse(start, stop)
        self.refill_after(start)

    def reverse(self, start: int, stop: int) -> None:
        for step in range((stop - start) >> 1):
            low, high = start + step, stop - 1 - step
            self.output[low], self.output[high] = self.output[high], self.output[low]


def forward_table(output: array[int], reference: array[int]) -> BandedTable:
    """Return the table whose band follows the diagonal from corner to corner."""
    rows, columns = len(output) + 1, len(reference) + 1
    slope = len(reference) / len(output)
    # A steep diagonal needs a wider band, or its rows would not touch.
    reach = math.ceil(slope / 2 + BAND) if slope > 2 * BAND else BAND
    # Compiled, `first` and `end` are fast views of the arrays, so each array has a second name.
    first = first_array = zeros(rows)
    end = end_array = zeros(rows)
    for row in range(1, rows):
        diagonal = int(row * slope)
        first[row] = max(diagonal - reach, 0)
        end[row] = min(diagonal + reach, columns)
    end[0] = end[1]
    return BandedTable(output, reference, first_array, end_array)


def backward_table(output: array[int], reference: array[int], forward: BandedTable) -> BandedTable:
    """Return the table of the reversed texts, whose band has the same cells as the forward one."""
    rows, columns = len(output) + 1, len(reference) + 1
    first = first_array = zeros(rows)
    end = end_array = zeros(rows)
    for row in range(rows):
        first[row] = columns - forward.end[rows - 1 - row]
        end[row] = columns - forward.first[rows - 1 - row]
    return BandedTable(output[::-1], reference[::-1], first_array, end_array)


class ShiftSearch:
    """The output as it is shifted so far, with its two tables and its alignment.

    A candidate moves the `length` words at `start` to before the word at `target`.
    """

    def __init__(self, output: array[int], reference: array[int]) -> None:
        self.output, self.reference = output, reference
        self.output_length, self.reference_length = len(output), len(reference)
        self.forward = forward_table(output, reference)
        self.backward = backward_table(output, reference, self.forward)
        self.output_is_wrong = zeros(len(output))
        self.reference_is_wrong = zeros(len(reference))
        # The first j reference words are aligned with this many output words.
        self.words_for = zeros(len(reference) + 1)
        self.starts = zeros(MOST_CANDIDATES)
        self.lengths = zeros(MOST_CANDIDATES)
        self.targets = zeros(MOST_CANDIDATES)
        self.candidates = 0

    def make_best_shift(self) -> bool:
        """Make the shift that lowers the distance most, and return whether there was one."""
        earlier_candidates = self.candidates
        self.align()
        self.find_candidates()
        if self.candidates == MOST_CANDIDATES:
            return False
        best, least = -1, self.forward.distance()
        for candidate in range(earlier_candidates, self.candidates):
            distance = self.distance_after(candidate)
            if distance < least or (distance == least and best >= 0 and self.wins(candidate, best)):
                best, least = candidate, distance
        if best < 0:
            return False
        start, middle, stop = self.as_swap(best)
        self.forward.swap(start, middle, stop)
        length = self.output_length
        self.backward.swap(length - stop, length - middle, length - start)
        return True

    def align(self) -> None:
        """Follow the shortest path back, and note which words it pairs and which it edits.

        On a tie it pairs two words, else drops the output's word, else inserts the reference's.
        """
        row, column = self.output_length, self.reference_length
        while row > 0 or column > 0:
            edits = self.forward.cell(row, column)
            if row > 0 and column > 0:
                differ = self.output[row - 1] != self.reference[column - 1]
                if self.forward.cell(row - 1, column - 1) + differ == edits:
                    self.words_for[column] = row
                    row, column = row - 1, column - 1
                    self.output_is_wrong[row] = self.reference_is_wrong[column] = differ
                    continue
            if row > 0 and self.forward.cell(row - 1, column) + 1 == edits:
                row -= 1
                self.output_is_wrong[row] = True
            else:
                self.words_for[column] = row
                column -= 1
                self.reference_is_wrong[column] = True

    def find_candidates(self) -> None:
        for start in range(self.output_length):
            nearest = max(start - FARTHEST_SHIFT, 0)
            for place in range(nearest, min(start + FARTHEST_SHIFT + 1, self.reference_length)):
                if self.output[start] == self.reference[place]:
                    self.add_phrases(start, place)
                    if self.candidates == MOST_CANDIDATES:
                        return

    def add_phrases(self, start: int, place: int) -> None:
        """Add each phrase at `start` that the reference has at `place`, if a shift may help it.

        That needs an error in the phrase and one at that place, which must not be aligned with it.
        """
        longest = min(LONGEST_SHIFT, self.output_length - start, self.reference_length - place)
        phrase_is_wrong = place_is_wrong = 0
        for last in range(longest):
            if self.output[start + last] != self.reference[place + last]:
                return
            phrase_is_wrong |= self.output_is_wrong[start + last]
            place_is_wrong |= self.reference_is_wrong[place + last]
            is_there_already = start < self.words_for[place + 1] <= start + last + 1
            if phrase_is_wrong and place_is_wrong and not is_there_already:
                self.add_targets(start, last + 1, place)

    def add_targets(self, start: int, length: int, place: int) -> None:
        """Add a candidate for each gap in the output that is aligned with a gap at the place."""
        previous = -1
        for gap in range(place, place + length + 1):
            target = self.words_for[gap]
            if target != previous and self.candidates < MOST_CANDIDATES:
                self.starts[self.candidates] = start
                self.lengths[self.candidates] = length
                self.targets[self.candidates] = target
                self.candidates += 1
            previous = target

    def wins(self, candidate: int, other: int) -> bool:
        """Break a tie: the longer phrase wins, then the earlier one, then the earlier target."""
        if self.lengths[candidate] != self.lengths[other]:
            return self.lengths[candidate] > self.lengths[other]
        if self.starts[candidate] != self.starts[other]:
            return self.starts[candidate] < self.starts[other]
        return self.targets[candidate] < self.targets[other]

    def as_swap(self, candidate: int) -> tuple[int, int, int]:
        """Return the bounds of the two neighbouring runs of words that a candidate swaps."""
        start, target = self.starts[candidate], self.targets[candidate]
        stop = start + self.lengths[candidate]
        if target < start:
            return target, start, stop
        if target > stop:
            return start, stop, target
        # With a target inside the phrase, the phrase moves right until it starts there.
        return start, stop, min(stop + target - start, self.output_length)

    def distance_after(self, candidate: int) -> int:
        """Return the distance if the shift were made, by joining the tables below its last row."""
        start, middle, stop = self.as_swap(candidate)
        base = self.forward.try_swap(start, middle, stop)
        mirrored_base = self.backward.base[self.output_length - stop] + self.reference_length
        least = OUTSIDE_THE_BAND
        for column in range(self.forward.first[stop], self.forward.end[stop]):
            through = (
                self.forward.cells[base + column] + self.backward.cells[mirrored_base - column]
            )
            least = min(least, through)
        return least

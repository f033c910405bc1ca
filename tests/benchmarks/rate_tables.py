"""Running the parts of a calibration, each of which yields the cells of one table."""

from collections import defaultdict


def print_tables(parts, arguments):
    """Run the parts that `[TRIALS] [PART...]` names, and return whether a figure left its band."""
    trials = int(arguments.pop(0)) if arguments and arguments[0].isdigit() else 1000
    missed = False
    for name in arguments or parts:
        table = defaultdict(dict)
        for row, column, percent, band in parts[name](trials):
            outside = bool(band) and not band[0] <= percent <= band[1]
            table[row][column] = f"{percent:.1f}%" + (f" OUTSIDE {band}" if outside else "")
            missed |= outside
        columns = next(iter(table.values()))
        print(f"\n| {name}, {trials:,} trials | {' | '.join(columns)} |")
        print("|---|" + "--:|" * len(columns))
        for row, cells in table.items():
            print(f"| {row} | {' | '.join(cells.values())} |", flush=True)
    return missed

"""Reads a file as an output and checks it, under a cap on memory and processor time.

python -m tests.scoring.formats.capped FILE
"""

import resource
import sys

from scoring.errors import InputError
from scoring.formats import File, TestSetText, check_output, read_outputs

MEGABYTES, SECONDS = 600, 20

if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_AS, (MEGABYTES * 10**6,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS,) * 2)
    test_set = TestSetText(["One.", "Two."], [])
    try:
        [output] = read_outputs(File.from_path(sys.argv[1]), test_set)
    except InputError as error:
        print(error)
    else:
        print("Read.", *check_output(output.segments, test_set, lang="de"))

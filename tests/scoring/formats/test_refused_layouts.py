"""A file that is not plain text is named where it is refused, and where it is a corpus."""

from scoring.formats import CorpusReader, File, TestSetText, read_outputs
from tests.scoring.formats.samples import refusal

LOG = "S-1\tTwo\nH-1\t-0.1\tZwei\nS-0\tOne\nH-0\t-0.2\tEins\n"


def saved(folder, text):
    (folder / "file.txt").write_text(text)
    return File.from_path(str(folder / "file.txt"))


def test_a_refusal_for_the_number_of_lines_says_what_the_file_is(tmp_path):
    assert "fairseq" in refusal(read_outputs, saved(tmp_path, LOG), TestSetText(["a", "b"], []))


def test_it_says_what_the_test_set_is_and_quotes_none_of_it(tmp_path):
    test_set = TestSetText(None, [['msgid "One"', 'msgstr "Secret"']])
    message = refusal(read_outputs, saved(tmp_path, "Eins\n"), test_set)
    assert "In the test set: " in message and "gettext" in message and "Secret" not in message


def test_the_layout_of_a_corpus_is_named(tmp_path):
    [warning] = CorpusReader([saved(tmp_path, "One\tEins\nTwo\tZwei\n")]).warnings
    assert "--read-as tsv" in warning

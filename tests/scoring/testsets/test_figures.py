from lxml import etree, html

from scoring.formats import CorpusReader
from scoring.testsets import Filters, Plan, draw, report_counts, report_figures, report_page
from tests.scoring.testsets.corpora import numbered, pairs, text_file


def test_there_is_a_figure_for_positions_domains_and_each_side():
    corpus = numbered(40, [f"domain{row % 20}\t{row}" for row in range(40)])
    figures = report_figures(draw(corpus, Plan(40)).report)
    assert [figure.title for figure in figures] == [
        "Where the segments came from",
        "Domains",
        "Lengths in side0.txt",
        "Lengths in side1.txt",
    ]
    assert "Corpus, 9 others: 45%" in etree.fromstring(figures[1].svg).itertext()


def test_the_counts_lead_from_the_corpus_to_the_test_set():
    corpus = pairs(("a", ""), ("b", "c"), ("d", "e"))
    assert report_counts(draw(corpus, Plan(1, filters=Filters(empty=True))).report) == [
        ("In the corpus", 3),
        ("Left out for an empty side", 1),
        ("Left to draw from", 2),
        ("In the test set", 1),
    ]


def test_the_page_loads_nothing_and_keeps_names_as_text():
    documents = text_file("documents.tsv", ["news\t1", "<script>alert(1)</script>\t2"])
    corpus = CorpusReader([text_file("<img src=x>.txt", ["one", "two"])], documents)
    page = html.fromstring(report_page(draw(corpus, Plan(1)).report))
    assert not page.xpath("//script | //img | //link | //@src | //@href")
    assert len(page.xpath("//figure/svg")) == 3
    assert "Lengths in <img src=x>.txt" in page.text_content()
    assert "look the references up" in page.text_content()

"""The file that gives a command the documents and the domains that findings were ranked with."""

import re
from collections.abc import Sequence
from dataclasses import replace

from leaderboard.evaluation.scored_part import ScoredPart
from scoring.inference import Method
from scoring.inference.averaging import as_possible


def documents_file(scored_part: ScoredPart, method: Method) -> str:
    """Return a line for each segment. It has the domain too, where the ranking rests on that."""
    if scored_part.documents and method.average != "domains":
        return "".join(f"{document}\n" for document in numbered(scored_part.documents))
    # A documents file must name documents, so without any each segment is its own.
    documents = numbered(scored_part.documents or [f"s{at}" for at in range(scored_part.size)])
    rows = zip(_domain_names(scored_part.domains or []), documents, strict=True)
    return "domain\tdoc_id\n" + "".join(f"{domain}\t{document}\n" for domain, document in rows)


def method_for_files(scored_part: ScoredPart, method: Method) -> Method:
    """Return the method with which a command ranks those files as the site ranked the part."""
    method = as_possible(method, scored_part.domains)
    has_made_up_documents = scored_part.domains and not scored_part.documents
    return replace(method, unit="segment") if has_made_up_documents else method


def _domain_names(domains: Sequence[str]) -> list[str]:
    """Leave single words and blanks as they are, since a ranking knows the canary by its name."""
    both = zip(domains, numbered(domains), strict=True)
    return [name if re.fullmatch(r"\w*", name) else with_number for name, with_number in both]


def numbered(labels: Sequence[str]) -> list[str]:
    """Put a number before each label, which keeps them apart once tabs and line breaks are gone."""
    numbers = {label: number for number, label in enumerate(dict.fromkeys(labels), 1)}
    return [f"{numbers[label]} {' '.join(label.split())}" for label in labels]

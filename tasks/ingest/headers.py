"""Which column plays which role."""

import functools
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from ..errors import SamewareError


@functools.lru_cache(maxsize=4096)
def plain(header: str) -> str:
    """A header without its case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", header.casefold())


@dataclass(frozen=True)
class Roles:
    """The usual headers of each role, best first, and those that the user named."""

    usual: Mapping[str, str]
    required: tuple[str, ...]
    named: Mapping[str, str] = field(default_factory=dict)

    def naming(self, named: Mapping[str, str]) -> "Roles":
        if unknown := set(named) - set(self.usual):
            raise SamewareError(f"--column: no role {', '.join(sorted(unknown))}; roles: {', '.join(self.usual)}")
        return Roles(self.usual, self.required, named)

    def assign(self, headers: Iterable[str]) -> dict[str, str]:
        """From role to header. The user's choices go first, and a header plays one role."""
        free: dict[str, str] = {}
        for header in headers:
            if not header.startswith("__"):
                free.setdefault(plain(header), header)
        found = {role: free.pop(plain(header)) for role, header in self.named.items() if plain(header) in free}
        for role, usual in self.usual.items():
            match = next((name for name in map(plain, usual.split()) if name in free), None)
            if match and role not in found:
                found[role] = free.pop(match)
        return found

    def unfound(self, headers: list[str]) -> str | None:
        """Which of the user's choices is not among these headers."""
        for role, header in self.named.items():
            if plain(header) not in map(plain, headers):
                return f"no column named {header!r}, as --column {role}=... asks for"
        return None

    def missing(self, headers: Iterable[str]) -> str | None:
        """Why these headers will not do."""
        headers = [header for header in headers if not header.startswith("__")]
        found = self.assign(headers)
        for role in self.required:
            if role not in found:
                seen = ", ".join(header[:40] for header in headers[:20])
                wanted = f"named {self.named[role]!r}" if role in self.named else f"for {role!r}"
                return f"no column {wanted} among: {seen}. Name it with --column {role}=HEADER"
        return None


MENTION_ROLES = Roles(
    {
        "mention": "mention software_name software_normalized software software_raw software_mention mention_text "
        "tool_name tool program package_name package name",
        "mention_id": "mention_id software_mention_id",
        "docid": "docid document_id paper_id article_id publication_id",
        "pmcid": "pmcid pmc",
        "doi": "doi paper_doi article_doi",
        "pmid": "pmid pubmed_id",
        "paper": "paper document doc article",
        "id": "id",
        "type": "type mention_type software_type",
        "date": "date pubdate publication_date date_published published year publication_year pubyear",
        "sentence": "sentence sentence_context context_full_text context text",
        "start": "start offset_start",
        "end": "end offset_end",
        "relations": "relations",
        "version": "version software_version version_normalized version_raw",
        "developer": "developer developers vendor creator publisher_normalized publisher_raw software_publisher",
        "url": "software_url url_normalized url_raw homepage url website",
        "language": "language_normalized language_raw programming_language host_language",
        "label": "label entity cluster cluster_id entity_id",
    },
    required=("mention",),
)

from dataclasses import dataclass

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse

from memoryreview.stores.access import Access
from memoryreview.text.paths import ancestors, as_prefix
from memoryreview.web.pages import store_page, store_view
from memoryreview.wiki.mapping import Place, map_of

_FIRST = 15
# The stylesheet gives each row this height, and stretches a drawing 100 units wide over its margin.
_ROW = 30


@dataclass(frozen=True)
class Row:
    place: Place
    folder: str
    name: str
    outgoing: str
    incoming: str
    """Arcs, as SVG paths that start at this row."""


@store_view("GET")
def store_map(request: HttpRequest, access: Access) -> HttpResponse:
    folder = as_prefix(request.GET.get("in", ""))
    found = map_of(access, folder)
    context = {"map": found, "folder": folder, "above": [(path, path.rpartition("/")[2]) for path in ancestors(folder)]}
    if (only := request.GET.get("only")) in ("orphans", "dead"):
        page = Paginator(getattr(found, only), 100).get_page(request.GET.get("page"))
        return store_page(request, access, "wiki/map.html", {**context, "only": only, "page": page, only: page})
    rows = [_row(found.places, at, folder) for at in range(len(found.places))]
    lists = {"rows": rows, "orphans": found.orphans[:_FIRST], "dead": found.dead[:_FIRST]}
    return store_page(request, access, "wiki/map.html", context | lists)


def _row(places: list[Place], at: int, folder: str) -> Row:
    def arcs(others: list[int]) -> str:
        spans = (((other - at) * _ROW, 14 + 80 * (abs(other - at) / len(places)) ** 0.7) for other in others)
        return "".join(f"M100 0A{reach:.0f} {abs(drop) // 2} 0 0 {int(drop < 0)} 100 {drop}" for drop, reach in spans)

    place = places[at]
    inner = place.path.removeprefix(folder)
    cut = inner.rfind("/", 0, -1) + 1
    leading_here = [other for other, each in enumerate(places) if at in each.leads_to]
    return Row(place, inner[:cut], inner[cut:], arcs(sorted(place.leads_to)), arcs(leading_here))

"""Memory as it was: a moment, two of them compared, deleted files, and a search of every version."""

from django.http import HttpRequest, HttpResponse

from memoryreview.stores import moments
from memoryreview.stores.access import Access, Right
from memoryreview.stores.browse import visible_previous
from memoryreview.web.diffs import FileDiff
from memoryreview.web.moments import moment_in
from memoryreview.web.pages import number_in, one, paged, store_page, store_view

_FILES, _DIFFS, _HITS = 100, 25, 50


@store_view("GET")
def browse(request: HttpRequest, access: Access) -> HttpResponse:
    moment = moment_in(request, access, "at")
    files = moments.files_at(access, moment.number).filter(path__gt=request.GET.get("after", ""))
    shown = list(files.defer("content", "origins")[: _FILES + 1])
    context = {"moment": moment, "files": shown[:_FILES], "more_after": shown[_FILES:] and shown[_FILES - 1].path}
    return store_page(request, access, "history/past.html", context)


@store_view("GET")
def compare(request: HttpRequest, access: Access) -> HttpResponse:
    """`from` and `to` are both versions, or both moments."""
    context: dict[str, object] = {"split": request.GET.get("view") == "split"}
    if request.GET.get("from", "").startswith("memver_"):
        old, new = (one(access.versions(), request.GET.get(end, "")) for end in ("from", "to"))
        context |= {"versions": (old, new), "diffs": [FileDiff.between(old, new)]}
    elif request.GET.get("from"):
        start, end = sorted((moment_in(request, access, end) for end in ("from", "to")), key=lambda moment: moment.time)
        after = number_in(request.GET, "after") if "after" in request.GET else 0
        changed = list(moments.changed_between(access, max(start.number, after), end.number)[: _DIFFS + 1])
        earlier = moments.earlier_states(access, changed, start.number)
        diffs = [FileDiff.between(earlier.get(version.memory_id), version) for version in changed[:_DIFFS]]
        context |= {
            "moments": (start, end),
            "diffs": [
                diff for diff in diffs if diff.before != diff.after or (diff.new_path and diff.after is not None)
            ],
            "more_after": changed[_DIFFS:] and changed[_DIFFS - 1].number,
        }
    return store_page(request, access, "history/compare.html", context)


@store_view("GET")
def deleted(request: HttpRequest, access: Access) -> HttpResponse:
    page = paged(request, moments.deleted_files(access).defer("content", "origins"))
    rows = [(version, access.allows(Right.DECIDE, version.path)) for version in page]
    return store_page(request, access, "files/deleted.html", {"page": page, "rows": rows})


@store_view("GET")
def search(request: HttpRequest, access: Access) -> HttpResponse:
    """Reads a stretch of history at a time. The page asks for the next as its end comes into view."""
    typed = request.GET.get("q", "").strip()
    start = number_in(request.GET, "from") if "from" in request.GET else access.store.version_count
    found = list(moments.mentions(access, typed, start)[:_HITS]) if typed else []
    hits = []
    for version in found:
        came, old = _line_with(version.content, typed), visible_previous(access, version)
        hits.append((version, came, came or _line_with(old.content if old else "", typed)))
    rest = found[-1].number - 1 if len(found) == _HITS else start - moments.SEARCHED_AT_ONCE
    context = {"typed": typed, "hits": hits, "rest": max(rest, 0), "pattern": moments.phrase_pattern(typed)}
    return store_page(request, access, "history/search.html", context)


def _line_with(text: str, typed: str) -> str:
    if not (found := moments.phrase_pattern(typed).search(text)):
        return ""
    lead, tail = text[: found.start()].rpartition("\n")[2], text[found.end() :].partition("\n")[0]
    return " ".join(("…" * (len(lead) > 120) + lead[-120:] + found[0] + tail[:160]).split())

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from memoryreview.dreams.control import visible_dreams
from memoryreview.dreams.models import Mode
from memoryreview.errors import Invalid, Refusal
from memoryreview.stores.access import Access
from memoryreview.text.counting import counted
from memoryreview.trust.fixes import applied_fixes, effects
from memoryreview.trust.picture import files_with, picture
from memoryreview.trust.results import checked_files, results, start_check
from memoryreview.trust.standings import Standing
from memoryreview.web.charts import Bar, Part, bars
from memoryreview.web.pages import one, paged, store_page, store_view

_FIXES_SHOWN = 10
_FILES_PER_PAGE = 20
_UNFOUND_SHOWN = 200


@store_view("GET", "POST")
def overview(request: HttpRequest, access: Access) -> HttpResponse:
    refusal = None
    if request.method == "POST":
        try:
            if not (chosen := request.POST.getlist("path")) and "chosen" in request.POST:
                raise Invalid("Tick the notes to check.")
            return redirect("check", access.store.id, start_check(access, chosen).id)
        except Refusal as error:
            refusal = error
    whole = picture(access)
    rows = [
        Bar(
            share.standing.label,
            [Part("Passages", share.passages, share.standing.look)],
            f"{share.passages:,} in {counted(share.files, 'file')}",
            f"?standing={share.standing}",
        )
        for share in whole.shares
    ]
    asked = request.GET.get("standing")
    shown = Standing(asked) if asked in Standing.values else whole.shares[-1].standing if whole.shares else None
    page = None
    if shown:
        pages = Paginator(files_with(access, shown), _FILES_PER_PAGE)
        pages.count = whole.files(shown)
        page = pages.get_page(request.GET.get("page"))
    context = {
        "picture": whole,
        "bars": bars(rows, whole=whole.passages),
        "shown": shown,
        "page": page,
        "check": visible_dreams(access).filter(mode=Mode.CHECK).select_related("totals").first(),
        "effects": effects(access, list(applied_fixes(access)[:_FIXES_SHOWN])) if whole.is_complete else (),
    }
    return store_page(request, access, "trust/overview.html", context, refusal)


@store_view("GET")
def check(request: HttpRequest, access: Access, dream_id: str) -> HttpResponse:
    dream = one(visible_dreams(access).filter(mode=Mode.CHECK).select_related("totals"), dream_id)
    page = paged(request, checked_files(access, dream), _FILES_PER_PAGE)
    found = results(access, list(page))
    context = {
        "job": dream,
        "page": page,
        "contradicted": [result for result in found if result.verdict == "contradicted"],
        "supported": [result for result in found if result.verdict == "supported"],
        "unfound": [result for result in found if result.verdict == "no_evidence"][:_UNFOUND_SHOWN],
    }
    return store_page(request, access, "trust/check.html", context)

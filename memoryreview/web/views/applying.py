from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from memoryreview.errors import Conflict
from memoryreview.questions.losses import lost_facts
from memoryreview.review import apply as applying
from memoryreview.review.risk import as_changes, vanishing
from memoryreview.stores.access import Access
from memoryreview.web.diffs import FileDiff
from memoryreview.web.loading import loads
from memoryreview.web.pages import store_page, store_view


@store_view("GET", "POST")
def apply(request: HttpRequest, access: Access) -> HttpResponse:
    refusal = None
    if request.method == "POST":
        try:
            result = applying.apply(access, request.POST.get("previewed", ""))
        except Conflict as error:
            refusal = error
        else:
            if result.changeset:
                return redirect("receipt", access.store.id, result.changeset.id)
            messages.info(request, "No file changed.")
            return redirect("review", access.store.id)
    plan = applying.preview(access)
    changes = as_changes(plan.files)
    context = {
        "plan": plan,
        "losses": lost_facts(access, plan.files),
        "stale": [(proposal, plan.stale[proposal.id]) for proposal in plan.proposals if proposal.id in plan.stale],
        "warnings": vanishing(access, changes, replacing=True),
        "loads": loads(access, plan.files),
        "diffs": list(map(FileDiff.of_change, changes)),
    }
    return store_page(request, access, "review/apply.html", context, refusal)

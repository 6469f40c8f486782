from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from memoryreview.errors import Conflict, Invalid
from memoryreview.review import editing
from memoryreview.stores.access import Access
from memoryreview.text.typed import as_edited
from memoryreview.web.diffs import FileDiff
from memoryreview.web.pages import store_page, store_view


@store_view("GET", "POST")
def redo(request: HttpRequest, access: Access, proposal_id: str) -> HttpResponse:
    proposal, refusal = editing.redoable(access, proposal_id), None
    files = editing.since(access, proposal)
    kept = [file for file in files if file.change.patch is not None]
    typed = request.POST.getlist("text")
    if request.method == "POST":
        try:
            texts = [as_edited(file.start, text) for file, text in zip(kept, typed, strict=False)]
            redone = editing.redo(access, proposal.id, texts, seen=request.POST.get("seen", ""))
            messages.success(request, f"Redone as #{redone.number}. Check it, then decide.")
            return redirect("proposal", access.store.id, redone.id)
        except (Conflict, Invalid) as error:
            refusal = error
    context = {
        "proposal": proposal,
        "diffs": [FileDiff.of_change(file.change) for file in files],
        "since": [FileDiff.under(file) for file in files if file.has_changed],
        "editing": list(zip(kept, typed or [file.start for file in kept], strict=False)),
        "deleting": [file.path for file in files if file.change.patch is None and file.head],
        "seen": editing.redo_digest(files),
    }
    return store_page(request, access, "review/redo.html", context, refusal)

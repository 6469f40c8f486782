from contextlib import ExitStack
from typing import IO, cast

from django.http import HttpRequest, HttpResponse

from memoryreview.errors import Forbidden, Invalid, Refusal
from memoryreview.mirrors.rewrites.folders import folder_rewrite
from memoryreview.mirrors.rewrites.proposing import Rewrite, propose_rewrite, require_proposer
from memoryreview.mirrors.rewrites.stores import store_rewrite
from memoryreview.mirrors.sources import File, from_zip
from memoryreview.stores.access import Access, open_store, visible_stores
from memoryreview.web.pages import store_page, store_view


@store_view("GET", "POST")
def rewrite(request: HttpRequest, access: Access) -> HttpResponse:
    require_proposer(access)
    others = visible_stores(access.actor).exclude(id=access.store.id).order_by("name")
    context = {"others": others, "is_admin": access.actor.is_admin}
    if request.method != "POST":
        return store_page(request, access, "rewrites/form.html", context)
    try:
        chosen = _chosen(request, access)
        result = propose_rewrite(access, chosen)
    except Refusal as refusal:
        if isinstance(refusal, Forbidden):
            raise
        return store_page(request, access, "rewrites/form.html", context, refusal)
    return store_page(request, access, "rewrites/result.html", {"result": result, "origin": chosen.origin})


def _chosen(request: HttpRequest, access: Access) -> Rewrite:
    if other := request.POST.get("other"):
        return store_rewrite(access, open_store(access.actor, other))
    if dream_id := request.POST.get("dream", "").strip():
        # Loading the SDK would slow every start of the server.
        from memoryreview.mirrors.rewrites.hosted import hosted_rewrite

        return hosted_rewrite(access, dream_id)
    if not (upload := request.FILES.get("zip")):
        raise Invalid("Choose a store, a zip or a hosted dream.")
    file = File(upload.name or "the zip", upload.size or 0, None, lambda: cast(IO[bytes], upload))
    with ExitStack() as closing:
        return folder_rewrite(access, from_zip(file, closing), file.name)

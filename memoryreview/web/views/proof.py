from collections.abc import Iterable
from typing import Any

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.views.decorators.http import require_http_methods

from memoryreview.audit.checkpoints import Checkpoint
from memoryreview.audit.models import Chain
from memoryreview.audit.verify import head_of
from memoryreview.errors import Invalid, Refusal
from memoryreview.review.log import json_lines
from memoryreview.review.verify import RECENT_EVENTS, people_chain, prove, record_count, store_chain
from memoryreview.stores.access import Access, Right
from memoryreview.web.pages import actor_of, form_page, store_page, store_view
from memoryreview.web.spreadsheet import csv_log

_UNASKED_RECORDS = 100_000
"""Up to here, opening the page starts the whole check behind the quick one."""


@store_view("GET", "POST")
def of_store(request: HttpRequest, access: Access) -> HttpResponseBase:
    name = slugify(access.store.name, allow_unicode=True) or "store"
    if request.GET.get("download") == "csv":
        return _csv(csv_log(access.store, access), name)
    if request.method != "POST" and not request.GET and not access.allows(Right.READ):
        return store_page(request, access, "proof/store.html", {})
    chain = store_chain(access)
    if "download" in request.GET:
        return _download(chain, request.GET["download"], name)
    context, refusal = _checked(request, chain)
    redactions = access.store.redactions.order_by("-created_at")[:10]
    return store_page(request, access, "proof/store.html", context | {"redactions": redactions}, refusal)


@require_http_methods(["GET", "HEAD", "POST"])
def of_people(request: HttpRequest) -> HttpResponseBase:
    chain, name = people_chain(actor_of(request)), "people-and-keys"
    if kind := request.GET.get("download"):
        return _csv(csv_log(chain), name) if kind == "csv" else _download(chain, kind, name)
    return form_page(request, "proof/people.html", *_checked(request, chain))


def _checked(request: HttpRequest, chain: Chain) -> tuple[dict[str, Any], Refusal | None]:
    checkpoint, refusal = None, None
    if request.method == "POST":
        try:
            if not (file := request.FILES.get("checkpoint")):
                raise Invalid("Choose a checkpoint that you downloaded earlier.")
            (given := Checkpoint.read(file)).heads_for(chain.id)
            checkpoint = given
        except Invalid as error:
            refusal = error
    proof = prove(chain, [checkpoint] if checkpoint else [], quickly=not (checkpoint or "all" in request.GET))
    context = {
        "proof": proof,
        "now": timezone.now(),
        "recent": RECENT_EVENTS,
        "goes_on": record_count(chain) <= _UNASKED_RECORDS and not refusal,
        "checkpoint": checkpoint,
        "seen": checkpoint and max(head.length for head in checkpoint.heads_for(chain.id)),
    }
    return context, refusal


def _download(chain: Chain, kind: str, name: str) -> HttpResponseBase:
    if kind == "jsonl":
        return _attached(
            StreamingHttpResponse(json_lines(chain), content_type="application/jsonl"), name, "audit.jsonl"
        )
    if kind != "checkpoint":
        raise Invalid("The downloads are csv, jsonl and checkpoint.")
    answer = HttpResponse(Checkpoint.of([head_of(chain)]).text(), content_type="application/json")
    return _attached(answer, name, f"checkpoint-{chain.chain_length}.json")


def _csv(rows: Iterable[bytes], name: str) -> HttpResponseBase:
    return _attached(StreamingHttpResponse(rows, content_type="text/csv; charset=utf-8"), name, "audit.csv")


def _attached(answer: HttpResponseBase, name: str, ending: str) -> HttpResponseBase:
    answer["Content-Disposition"] = content_disposition_header(True, f"{name[:80]}-{timezone.now():%F}-{ending}") or ""
    return answer

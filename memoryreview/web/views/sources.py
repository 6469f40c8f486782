import tempfile
from contextlib import ExitStack
from pathlib import Path

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import TooManyFilesSent
from django.db.models import Count, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.csrf import csrf_exempt, csrf_protect

from memoryreview.dreams.control import start_in_mode
from memoryreview.dreams.models import Mode
from memoryreview.errors import Invalid, NotFound
from memoryreview.mirrors.sources import File, from_zip, is_zip, on_disk, unwrapped
from memoryreview.sources.library import delete_source, open_source, visible_sources
from memoryreview.sources.reading import ENDINGS
from memoryreview.stores.access import Access, Right
from memoryreview.text.counting import counted
from memoryreview.web.pages import paged, store_page, store_view
from memoryreview.web.receiving import Receiver
from memoryreview.web.source_text import sheet_of
from memoryreview.wiki.importing import import_documents
from memoryreview.wiki.progress import compile_again, pages_citing, to_compile, wiki_bytes

# They are read while the browser waits. The command has no such limit.
_MAX_FILES = 200
_MAX_BYTES = 200 * 2**20
_TOO_MUCH = f"One upload takes {_MAX_FILES} files and {_MAX_BYTES // 2**20} MB. For more, use the import command."
_TOLD = 10


# The CSRF token is checked in `_post`: the middleware would read the files before they can be redirected.
@csrf_exempt
@store_view("GET", "POST")
def listing(request: HttpRequest, access: Access) -> HttpResponse:
    """`name` leads to the source that a page cites."""
    access.require(Right.TRANSCRIPTS)
    refusal, sources = None, visible_sources(access)
    if request.method == "POST":
        try:
            return _post(request, access)
        except Invalid as error:
            refusal = error
    elif name := request.GET.get("name"):
        if source_id := sources.filter(name=name).values_list("id", flat=True).first():
            return redirect("source", access.store.id, source_id)
        raise NotFound(f"There is no source called {name[:300]!r}. It may have been deleted.")
    page = paged(request, sources.defer("text"))
    citing = pages_citing(access, [source.name for source in page])
    context = {
        "page": page,
        "rows": [(source, citing.get(source.name, [])) for source in page],
        "total": sources.aggregate(count=Count("id"), size=Sum("size", default=0)),
        "wiki_size": wiki_bytes(access),
        "due": to_compile(access).count(),
        "limits": {"files": _MAX_FILES, "bytes": _MAX_BYTES, "too_much": _TOO_MUCH},
        "endings": ",".join([*ENDINGS, ".zip"]),
    }
    return store_page(request, access, "wiki/sources.html", context, refusal)


def _post(request: HttpRequest, access: Access) -> HttpResponse:
    access.require(Right.DECIDE)
    if int(request.headers.get("Content-Length") or 0) > _MAX_BYTES:
        raise Invalid(_TOO_MUCH)
    with tempfile.TemporaryDirectory(dir=settings.HOME) as folder:
        request.upload_handlers = [receiver := Receiver(Path(folder))]

        @csrf_protect
        def act(request: HttpRequest) -> HttpResponse:
            if "compile" in request.POST:
                if request.POST["compile"] == "again":
                    compile_again(access)
                return redirect("dream", access.store.id, start_in_mode(access, Mode.WIKI).id)
            paths = ((name, receiver.folder / str(at)) for at, (name, _) in enumerate(receiver.files(request)))
            _import(request, access, [on_disk(name, str(path), path.stat()) for name, path in paths])
            # The page's script loads the page itself. Following a redirect would use up the messages.
            return HttpResponse() if "described" in request.POST else redirect("sources", access.store.id)

        try:
            return act(request)
        except TooManyFilesSent:
            raise Invalid(_TOO_MUCH) from None


def _import(request: HttpRequest, access: Access, files: list[File]) -> None:
    access.require(Right.MANAGE)
    if not files:
        raise Invalid("Choose the documents first.")
    with ExitStack() as closing:
        places = [unwrapped([file for file in files if not is_zip(file)])]
        places += [from_zip(file, closing) for file in filter(is_zip, files)]
        if sum(len(place.files) for place in places) > _MAX_FILES:
            raise Invalid(_TOO_MUCH)
        imported = import_documents(access, places)
    counts = {"added": imported.added, "replaced": imported.replaced, "unchanged": imported.unchanged}
    if told := [f"{counted(len(names), 'source')} {what}" for what, names in counts.items() if names]:
        messages.success(request, f"{', '.join(told)}.")
    for warning in imported.warnings[:_TOLD]:
        messages.warning(request, f"{warning['path']}: {warning['why']}")
    for skipped in imported.skipped[:_TOLD]:
        messages.warning(request, f"Skipped {skipped['path'][:200]}: {skipped['why']}")
    if len(imported.skipped) > _TOLD:
        messages.warning(request, f"{len(imported.skipped) - _TOLD:,} more were skipped.")


@store_view("GET", "POST")
def read(request: HttpRequest, access: Access, source_id: str) -> HttpResponse:
    """`at` and `length` mark a passage, and open the page that holds it."""
    source = open_source(access, source_id)
    if request.method == "POST":
        delete_source(access, source.id)
        messages.success(request, f"Deleted {source.name}. The next dream proposes to take its quotes off the pages.")
        return redirect("sources", access.store.id)
    at, length = (
        int(typed) if (typed := request.GET.get(name, "")[:9]).isdecimal() else 0 for name in ("at", "length")
    )
    context = {
        "source": source,
        "citing": pages_citing(access, [source.name]).get(source.name, []),
        "page": sheet_of(source.text, request.GET.get("page"), at, length),
    }
    return store_page(request, access, "wiki/source.html", context)

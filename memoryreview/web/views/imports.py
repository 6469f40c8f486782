import shutil
import tempfile
from collections.abc import Callable
from functools import partial

from django.conf import settings
from django.core.exceptions import TooManyFilesSent
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.csrf import csrf_exempt, csrf_protect
from django.views.decorators.http import require_http_methods

from memoryreview import db
from memoryreview.accounts.people import require_admin
from memoryreview.errors import Invalid, Refusal
from memoryreview.mirrors.exporting import export_zip
from memoryreview.mirrors.importing import require_importer
from memoryreview.mirrors.models import Upload
from memoryreview.mirrors.uploads import MAX_UPLOAD_BYTES, start_upload, upload_folder
from memoryreview.stores.access import Access, visible_stores
from memoryreview.stores.manage import create_store
from memoryreview.text.content import check_text
from memoryreview.web.moments import moment_in
from memoryreview.web.pages import actor_of, form_page, one, store_page, store_view
from memoryreview.web.receiving import Receiver

_LIMITS = {"max_files": settings.DATA_UPLOAD_MAX_NUMBER_FILES, "max_bytes": MAX_UPLOAD_BYTES}
_TOO_MUCH = (
    f"One upload takes {_LIMITS['max_files']:,} files and {MAX_UPLOAD_BYTES // 2**30} GB at most. "
    "Zip them, or use the import command."
)


# The two views check the CSRF token in `_receive`: the middleware would read the files before they can be redirected.
@csrf_exempt
@require_http_methods(["GET", "POST"])
def upload_new(request: HttpRequest) -> HttpResponse:
    actor = actor_of(request)
    require_admin(actor)
    page = partial(form_page, request, "imports/new.html", {**_LIMITS, "too_much": _TOO_MUCH})

    def new_store() -> Access:
        check_text(name := request.POST.get("name", "").strip(), "A store's name")
        if visible_stores(actor).filter(name=name).exists():
            raise Invalid("A store has that name already. Choose another, or use that store's own Import page.")
        return create_store(actor, name)

    return _receive(request, new_store, page)


@csrf_exempt
@store_view("GET", "POST")
def upload(request: HttpRequest, access: Access) -> HttpResponse:
    require_importer(access)
    page = partial(store_page, request, access, "imports/upload.html", {**_LIMITS, "too_much": _TOO_MUCH})
    return _receive(request, lambda: access, page)


def _receive(
    request: HttpRequest, destination: Callable[[], Access], page: Callable[[Refusal | None], HttpResponse]
) -> HttpResponse:
    if request.method != "POST":
        return page(None)
    if int(request.headers.get("Content-Length") or 0) > MAX_UPLOAD_BYTES:
        return page(Invalid(_TOO_MUCH))
    upload_id = db.new_id("upl")
    receiver = Receiver(upload_folder(upload_id))
    request.upload_handlers = [receiver]

    @csrf_protect
    def start(request: HttpRequest) -> HttpResponse:
        files, access = receiver.files(request), destination()
        if not files:
            return redirect("store", access.store.id)
        return redirect("upload", access.store.id, start_upload(access, upload_id, files).id)

    try:
        return start(request)
    except TooManyFilesSent:
        return page(Invalid(_TOO_MUCH))
    except Invalid as refusal:
        return page(refusal)
    finally:
        if not Upload.objects.filter(id=upload_id).exists():
            shutil.rmtree(receiver.folder, ignore_errors=True)


@store_view("GET")
def progress(request: HttpRequest, access: Access, upload_id: str) -> HttpResponse:
    require_importer(access)
    job = one(access.store.uploads.filter(actor_id=access.actor.id).defer("files"), upload_id)
    reasons: dict[str, list[str]] = {}
    for skipped in (job.summary or {}).get("skipped", ()):
        reasons.setdefault(skipped["why"], []).append(skipped["path"])
    return store_page(request, access, "imports/progress.html", {"job": job, "reasons": list(reasons.items())})


@store_view("GET")
def export(request: HttpRequest, access: Access) -> FileResponse:
    moment = moment_in(request, access, "at").time if request.GET.get("at") else None
    archive = tempfile.TemporaryFile(dir=settings.HOME)  # noqa: SIM115  (the response closes it)
    name = export_zip(access, archive, moment)
    archive.seek(0)
    return FileResponse(archive, as_attachment=True, filename=f"{name}.zip")

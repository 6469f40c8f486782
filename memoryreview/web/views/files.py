from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect

from memoryreview.errors import Conflict, Forbidden, Invalid, NotFound, Refusal
from memoryreview.review.drafts import Draft, FileChange, Kind
from memoryreview.review.propose import propose
from memoryreview.stores.access import Access, Right
from memoryreview.stores.browse import files_under, read_file, versions_at
from memoryreview.stores.commit import PreconditionFailed, commit
from memoryreview.stores.current import heads
from memoryreview.stores.models import Cause, Version
from memoryreview.stores.search import search
from memoryreview.stores.writes import Write
from memoryreview.text import frontmatter
from memoryreview.text.counting import counted
from memoryreview.text.document import Document
from memoryreview.text.patch import Patch
from memoryreview.text.paths import ancestors, as_path, as_prefix
from memoryreview.text.terms import query_terms, term_pattern
from memoryreview.text.typed import as_edited
from memoryreview.trust.models import Recheck
from memoryreview.trust.rating import by_memory, rate
from memoryreview.trust.rechecks import confirm, set_interval
from memoryreview.web.diffs import FileDiff
from memoryreview.web.margin import marked_source, marks_of, reasons
from memoryreview.web.markdown import render_note
from memoryreview.web.pages import number_in, one, store_page, store_view
from memoryreview.wiki.linking import links_of

_FILES_PER_PAGE = 100


@store_view("GET")
def listing(request: HttpRequest, access: Access) -> HttpResponse:
    folder = as_prefix(request.GET.get("in", ""))
    if typed := request.GET.get("q", "").strip():
        found = {"hits": search(access, typed, folder, limit=50), "pattern": term_pattern(query_terms(typed))}
        return store_page(request, access, "files/list.html", {**found, "folder": folder, "typed": typed})
    memories = files_under(access, folder, request.GET.get("after", ""))
    files = list(memories.values("path", "head__size", "head__actor_name", "head__created_at")[: _FILES_PER_PAGE + 1])
    more_after = files[_FILES_PER_PAGE - 1]["path"] if len(files) > _FILES_PER_PAGE else None
    context = {"files": files[:_FILES_PER_PAGE], "folder": folder, "more_after": more_after}
    return store_page(request, access, "files/list.html", context)


@store_view("GET", "POST")
def read(request: HttpRequest, access: Access, name: str) -> HttpResponse:
    refusal = None
    if request.method == "POST":
        try:
            messages.success(request, _vouch(access, as_path(name), request.POST))
            return redirect("file", access.store.id, name)
        except (Conflict, Invalid) as error:
            refusal = error
    try:
        head = read_file(access, as_path(name))
    except NotFound:
        last = versions_at(access, as_path(name))[0]
        messages.info(request, "That file has been moved or deleted. This is its history.")
        return redirect("version", access.store.id, last.id)
    document = Document.parse(head.content)
    explained = reasons(access, rate(access.store, [head])[0])
    marks, links = marks_of(explained), links_of(access, head.path)
    context = {
        "head": head,
        "reasons": explained,
        "links": links,
        "recheck": by_memory(Recheck, [head]).get(head.memory_id),
        "may_confirm": access.allows(Right.MANAGE, head.path) and not access.store.archived_at,
        "folders": [(folder, folder.rpartition("/")[2]) for folder in ancestors(head.path)],
        "name": head.path.rpartition("/")[2],
        "may_edit": access.allows(Right.PROPOSE, head.path) and not access.store.archived_at,
        "is_markdown": head.path.lower().endswith((".md", ".markdown")),
    }
    if context["is_markdown"] and "source" not in request.GET:
        context["fields"] = [(field, value) for field, value in frontmatter.fields(document).items() if value]
        context["rendered"] = render_note(document, access.store.id, links, marks)
    else:
        context["rows"] = marked_source(document.bare_lines, marks)
    return store_page(request, access, "files/read.html", context, refusal)


def _vouch(access: Access, path: str, form: QueryDict) -> str:
    if "confirm" in form:
        confirm(access, path, form.get("confirm", ""))
        return "Confirmed. Its lines count as reviewed, as of now."
    set_interval(access, path, days := number_in(form, "days") if form.get("days") else 0)
    return (
        f"Its passages are due for a re-check after {counted(days, 'day')}." if days else "It has no re-check interval."
    )


@store_view("GET", "POST")
def edit(request: HttpRequest, access: Access, name: str = "") -> HttpResponse:
    """Whoever may write saves at once. Anyone else who may propose sends the edit for review."""
    form = request.POST
    if name:
        base = (
            one(access.versions().filter(redacted_at=None), form.get("base", ""))
            if form
            else read_file(access, as_path(name))
        )
        access.require(Right.PROPOSE, base.path)
    elif access.prefixes(Right.PROPOSE):
        base = None
    else:
        raise Forbidden("You may not add files to this store.")
    refusal, theirs = None, None
    if request.method == "POST":
        try:
            return _save(request, access, base, form)
        except Refusal as error:
            refusal = error
        if (
            base
            and isinstance(refusal, PreconditionFailed)
            and (head := heads(access.store, [base.path]).get(base.path))
        ):
            if head.content == as_edited(base.content, form.get("content", "")) and head.actor_id == access.actor.id:
                return redirect("file", access.store.id, head.path[1:])  # A double click.
            refusal = PreconditionFailed(
                f"{head.actor_name} changed this file while you were editing. Their change is below. "
                "Bring it into your text: saving again replaces theirs."
            )
            base, theirs = head, FileDiff(head.path, base.content, head.content)
    context = {
        "base": base,
        "theirs": theirs,
        "path": form.get("path", base.path if base else (access.prefixes(Right.PROPOSE) or ["/"])[0]),
        "content": form.get("content", base.content if base else ""),
        "may_write": access.may_write(base.path) if base else bool(access.prefixes(Right.WRITE)),
    }
    return store_page(request, access, "files/edit.html", context, refusal)


def _save(request: HttpRequest, access: Access, base: Version | None, form: QueryDict) -> HttpResponse:
    before, store_id = base.content if base else "", access.store.id
    text = None if "delete" in form else as_edited(before, form.get("content", ""))
    target = as_path(form.get("path", ""))
    path = base.path if base else target
    new_path = None if text is None or target == path else target
    if "propose" in form:
        change = FileChange(path, None if text is None else Patch.between(before, text), new_path)
        title = form.get("title", "").strip() or f"{'Edit' if base else 'Add'} {path[-200:]}"
        proposal = propose(
            access, Draft(Kind.EDIT, title, form.get("reason", ""), (change,)), {path: base} if base else {}
        )
        messages.success(
            request, "Sent for review. The file stays as it is until the proposal is accepted and applied."
        )
        return redirect("proposal", store_id, proposal.id)
    changed = commit(access, [Write(path, base.sha256 if base else None, text, new_path)], Cause.EDIT).changeset
    if changed and text is None:
        return redirect("receipt", store_id, changed.id)
    messages.success(request, "Saved as a new version." if changed else "Nothing had changed.")
    return redirect("file", store_id, target[1:])

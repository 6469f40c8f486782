"""Does memory help? The questions, their runs, and the scores over time."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from memoryreview.dreams.control import cancel_dream
from memoryreview.dreams.ledger import usage_of
from memoryreview.dreams.policy import policy_of
from memoryreview.errors import Conflict, Invalid, TooLarge
from memoryreview.jobs.models import Status
from memoryreview.questions import library, runs
from memoryreview.questions.files.reading import MAX_BYTES, read_questions
from memoryreview.questions.files.sheets import fact_lines
from memoryreview.questions.models import DEFAULT_BUDGET, Graded, Scorecard, Way
from memoryreview.review.queue import visible_proposals
from memoryreview.stores.access import Access, Right
from memoryreview.web.charts import Bar, Part, bars, chart
from memoryreview.web.pages import number_in, one, paged, store_page, store_view

_CHARTED_RUNS = 100
_LISTED_RUNS = 5


@store_view("GET", "POST")
def listing(request: HttpRequest, access: Access) -> HttpResponse:
    refusal = None
    if request.method == "POST":
        try:
            return _change(request, access)
        except (Invalid, Conflict, TooLarge) as error:
            refusal = error
    cards = runs.runs_of(access)
    recent = list(cards.defer("result_data", "answer_data")[:_CHARTED_RUNS])
    context = {
        "page": paged(request, library.questions_of(access)),
        "runs": recent[:_LISTED_RUNS],
        "policy": policy_of(access.store),
        "budget": request.POST.get("budget") or (recent[0].budget if recent else DEFAULT_BUDGET),
        "limits": (runs.MIN_BUDGET, runs.MAX_BUDGET),
    }
    if latest := cards.filter(dream__status=Status.COMPLETED).defer("answer_data").first():
        context |= _summary(latest) | {"chart": _over_time(latest, recent)}
    return store_page(request, access, "questions/list.html", context, refusal)


def _change(request: HttpRequest, access: Access) -> HttpResponse:
    form = request.POST
    if "budget" in form:
        access.require(Right.DECIDE)
        card = runs.start_run(access, number_in(form, "budget"), local="local" in form)
        return redirect("question-run", access.store.id, card.pk)
    access.require(Right.MANAGE)
    if "question" in form:
        saved = library.add_question(access, form.get("question", ""), fact_lines(form.get("facts", "")))
    elif upload := request.FILES.get("file"):
        read = read_questions(upload.name or "The file", upload.read(MAX_BYTES + 1))
        saved = library.save_questions(access, read.entries, replace="replace" in form)
        for note in read.notes:
            messages.warning(request, note)
    else:
        raise Invalid("Choose a CSV or YAML file.")
    messages.success(request, saved.sentence)
    return redirect("questions", access.store.id)


def _summary(card: Scorecard) -> dict[str, Any]:
    rows = [
        Bar(way.label, [Part("Found", card.found[way])], f"{card.found[way]:,} of {card.facts:,}")
        for way in _ways(card)
    ]
    return {"card": card, "findings": runs.findings(card), "bars": bars(rows, whole=card.facts)}


def _ways(card: Scorecard) -> list[Way]:
    """With nothing accepted, the third way is the second again."""
    return [way for way in Way if way != Way.ACCEPTED or card.proposals]


def _over_time(latest: Scorecard, recent: list[Scorecard]) -> object:
    """Only runs that were scored like the latest, since others would show a change that memory did not make."""
    alike = [
        card
        for card in reversed(recent)
        if card.facts and (card.budget, card.dream.model_used) == (latest.budget, latest.dream.model_used)
    ]
    series = {way.label: [(c.dream.created_at, 100 * c.found[way] / c.facts) for c in alike] for way in Way}
    return chart("Facts found", series, spell="{:.0f}%".format, top=100) if len(alike) > 1 else None


@store_view("GET", "POST")
def edit(request: HttpRequest, access: Access, question_id: str) -> HttpResponse:
    access.require(Right.MANAGE)
    question, form, refusal = library.open_question(access, question_id), request.POST, None
    if request.method == "POST":
        try:
            if "delete" in form:
                library.delete_question(access, question.id)
            else:
                library.edit_question(access, question.id, form.get("question", ""), fact_lines(form.get("facts", "")))
            messages.success(request, "Deleted." if "delete" in form else "Saved.")
            return redirect("questions", access.store.id)
        except (Invalid, Conflict, TooLarge) as error:
            refusal = error
    values = {"question": question.text, "facts": "\n".join(question.facts)} | form.dict()
    return store_page(request, access, "questions/edit.html", {"values": values}, refusal)


@store_view("GET", "POST")
def run(request: HttpRequest, access: Access, dream_id: str) -> HttpResponse:
    card = one(runs.runs_of(access), dream_id)
    dream = card.dream
    if request.method == "POST":
        if "cancel" in request.POST:
            cancel_dream(access.actor, dream)
        else:
            runs.settle(access, card)
            messages.success(request, "Later runs are compared with this one as it stands.")
        return redirect("question-run", access.store.id, dream.id)
    usage = usage_of(dream.spends.all())
    context = {"card": card, "job": dream, "usage": usage, "tokens": sum(usage.values())}
    if dream.status == Status.COMPLETED:
        context |= _summary(card) | {
            "ways": _ways(card),
            "page": Paginator(_results(card), 100).get_page(request.GET.get("page")),
            "proposals": visible_proposals(access).filter(dream_id=dream.id).only("title", "kind", "number", "state"),
            "unsettled": any(found["way"] == Way.MEMORY for found in runs.regressions(card)),
        }
    return store_page(request, access, "questions/run.html", context)


def _results(card: Scorecard) -> list[dict[str, Any]]:
    """Regressions first, then what memory missed."""

    def urgency(graded: Graded) -> int:
        return 0 if graded.lost or graded.dropped else 1 + graded.found(Way.MEMORY)

    ways = _ways(card)
    ordered = sorted(
        zip(card.results, runs.traces(card), strict=True), key=lambda pair: min(map(urgency, pair[0].facts))
    )
    return [
        {
            "question": scored.question,
            "facts": [(graded, [(way, graded.marks[way]) for way in ways]) for graded in scored.facts],
            "traces": [(way.label, trace[way]) for way in ways if trace],
        }
        for scored, trace in ordered
    ]

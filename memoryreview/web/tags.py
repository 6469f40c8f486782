import json
import re
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from html import escape
from itertools import groupby, zip_longest

from django import template
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.timesince import timesince

from memoryreview.jobs.models import Job, Status
from memoryreview.jobs.presence import worker_is_absent
from memoryreview.review.models import Proposal
from memoryreview.text.counting import counted
from memoryreview.text.diff import Row
from memoryreview.text.hidden import HIDDEN, code_point

register = template.Library()
register.filter(counted)

_ROW_MARKUP = {"same": ("", "span"), "removed": ("−", "del"), "added": ("+", "ins")}
_SPEAKERS = {"user": "Person", "assistant": "Agent"}
_USUAL_WAIT = timedelta(seconds=8)


@register.filter
def visible(text: str) -> SafeString:
    """Escapes text, and names the characters in it that would not show."""
    return mark_safe(HIDDEN.sub(lambda found: f'<span class="hidden-char">{code_point(found[0])}</span>', escape(text)))


@register.filter
def diff_rows(rows: Iterable[Row]) -> SafeString:
    """A template loop takes ten times as long, which shows on a large file."""
    return mark_safe("".join(_row(row, row.new or row.old) for row in rows))


@register.filter
def split_rows(rows: Iterable[Row]) -> SafeString:
    """Old and new by turns, for a grid of two columns."""
    html = []
    for _, group in groupby(rows, lambda row: row.kind == "same"):
        run = list(group)
        old, new = [_row(row, row.old) for row in run if row.old], [_row(row, row.new) for row in run if row.new]
        html += [left + right for left, right in zip_longest(old, new, fillvalue="<div></div>")]
    return mark_safe(f'<div class="sides">{"".join(html)}</div>')


def _row(row: Row, number: int | None) -> str:
    sign, tag = _ROW_MARKUP[row.kind]
    text = "".join(f"<{tag}>{visible(part)}</{tag}>" if changed else visible(part) for changed, part in row.spans)
    return (
        f'<div class="row {row.kind}"><span class="n">{number}</span>'
        f'<span class="sign">{sign}</span><span class="line">{text}</span></div>'
    )


@register.filter
def numbered_lines(lines: Iterable[str], start: int) -> SafeString:
    """Each can be linked to, as #L12."""
    row = '<div class="row" id="L{0}"><span class="n">{0}</span><span></span><span class="line">{1}</span></div>'
    return mark_safe("".join(row.format(at, visible(line)) for at, line in enumerate(lines, start + 1)))


@register.filter
def typed_time(value: str) -> str:
    """What a date-and-time box can show again."""
    return value if re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d", value) else ""


@register.filter
def age(moment: datetime) -> str:
    return timesince(moment, depth=1) if timezone.now() - moment > timedelta(minutes=1) else "under a minute"


@register.filter
def when(moment: datetime | None) -> str:
    """A script turns it into the reader's own zone."""
    if moment is None:
        return "date unknown"
    moment = moment.astimezone(UTC)
    return format_html('<time datetime="{}">{}</time>', moment.isoformat(), f"{moment:%d %b %Y, %H:%M} UTC")


@register.filter
def words(name: str) -> str:
    return name.replace("_", " ").replace(",", ", ")


@register.filter
def speaker(role: str) -> str:
    return _SPEAKERS.get(role, role.capitalize())


@register.filter
def approvers(proposal: Proposal) -> str:
    return " and ".join(made.actor_name + " (in bulk)" * made.bulk for made in proposal.approvals)


@register.filter
def tool_input(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, indent=2)


@register.filter
def gist(value: object) -> str:
    """A tool's input in one line: its values say more than their names."""
    return " · ".join(map(tool_input, value.values() if isinstance(value, dict) else [value]))[:140]


@register.filter
def unattended(job: Job) -> bool:
    return job.status == Status.PENDING and timezone.now() - job.created_at > _USUAL_WAIT and worker_is_absent()


@register.simple_tag
def file_url(name: str, store_id: str, path: str) -> str:
    return reverse(name, args=[store_id, path[1:]])


@register.simple_tag
def rights_ticked(request: HttpRequest) -> list[str]:
    """A form that is shown again must not offer wider rights than were asked for."""
    return request.POST.getlist("rights") or ["read", "propose"]


@register.simple_tag
def current(here: str, names: str) -> str:
    """Marks a navigation link that stands for the page being shown."""
    return mark_safe('aria-current="page"') if here in names.split() else ""


@register.filter
def with_code(text: str) -> SafeString:
    """Titles quote notes, backticks and all."""
    return mark_safe(re.sub(r"`([^`]+)`", r"<code>\1</code>", visible(text)))


@register.filter
def marking(text: str, pattern: re.Pattern[str]) -> SafeString:
    html, at = [], 0
    for found in pattern.finditer(text):
        html += [escape(text[at : found.start()]), f"<mark>{escape(found[0])}</mark>"]
        at = found.end()
    return mark_safe("".join([*html, escape(text[at:])]))

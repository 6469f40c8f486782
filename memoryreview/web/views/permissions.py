"""One store's people, agents and guarded paths."""

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect

from memoryreview.accounts.keys import find_agent
from memoryreview.accounts.models import Agent
from memoryreview.accounts.people import find_person
from memoryreview.errors import Invalid, NotFound
from memoryreview.stores import grants
from memoryreview.stores.access import AGENT_RIGHTS, ROLES, Access, Right
from memoryreview.web.names import names_of
from memoryreview.web.pages import number_in, store_page, store_view


@store_view("GET", "POST")
def of_store(request: HttpRequest, access: Access) -> HttpResponse:
    access.require(Right.MANAGE)
    refusal = None
    if request.method == "POST":
        try:
            _change(access, request.POST)
            return redirect("access", access.store.id)
        except (Invalid, NotFound) as error:
            refusal = error
    held, guards = list(access.store.grants.all()), access.store.guards
    names = names_of([*(grant.holder_id for grant in held), *filter(None, guards.values())])
    held.sort(key=lambda grant: (names[grant.holder_id].lower(), grant.prefix))
    # Other stores' agents are none of an owner's business, unless they know the name already.
    offered = Agent.objects.all() if access.actor.is_admin else Agent.objects.filter(id__in=names)
    context = {
        "people": [(grant, names[grant.holder_id]) for grant in held if grant.level in ROLES],
        "agents": [(grant, names[grant.holder_id]) for grant in held if grant.level not in ROLES],
        "guards": [(place, names.get(writer)) for place, writer in sorted(guards.items())],
        "agent_names": offered.order_by("name").values_list("name", flat=True)[:500],
        "roles": ROLES,
        "rights": AGENT_RIGHTS,
    }
    return store_page(request, access, "stores/access.html", context, refusal)


def _change(access: Access, form: QueryDict) -> None:
    prefix = form.get("prefix", "")
    if "revoke" in form:
        grants.revoke(access, number_in(form, "revoke"))
    elif "unguard" in form:
        grants.unguard(access, form.get("unguard", ""))
    elif "place" in form:
        grants.guard(access, form.get("place", ""), find_agent(writer) if (writer := form.get("writer")) else None)
    elif "agent" in form:
        grants.grant(access, find_agent(form.get("agent", "")), ",".join(form.getlist("rights")), prefix)
    else:
        grants.grant(access, find_person(form.get("username", "")), form.get("role", ""), prefix)

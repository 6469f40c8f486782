import pytest

from tests.api.v1.sdk import Store, ids, refusal
from tests.support.services import wait_for

NOTE = "# Operations\n- The nightly backup starts at 01:30.\n"
MESSAGES = [
    {"role": "user", "content": "heads up, the nightly backup was moved to 03:00", "timestamp": "2099-01-01T10:00:00Z"}
]


@pytest.fixture
def report(http, store):
    def report(client):
        body = {"store_id": store.id, "title": "chat", "messages": MESSAGES}
        return http.post("/api/sessions", json=body, headers={"x-api-key": client.api_key}).json()["id"]

    return report


def inputs(store_id, *session_ids):
    return [{"type": "memory_store", "memory_store_id": store_id}, {"type": "sessions", "session_ids": session_ids}]


def finished(client, dream):
    return wait_for(lambda: (now := client.beta.dreams.retrieve(dream.id)).ended_at and now, "the dream")


def test_a_dream_yields_an_output_store_and_queues_its_proposals(client, store, report, shared_installation):
    store.put("/ops.md", content=NOTE)
    store.put("/pets.md", content="The vet is Oakhill Clinic.\n")
    before, sessions = store.texts(), sorted([report(client), report(client)])
    dream = client.beta.dreams.create(inputs=inputs(store.id, *sessions[::-1])[::-1], model="any", instructions="Tidy.")
    assert (dream.status, dream.outputs, dream.error, dream.ended_at) == ("pending", [], None, None)
    assert (dream.model.to_dict(), dream.instructions) == ({"id": "any", "speed": "standard"}, "Tidy.")
    assert (dream.inputs[1].session_ids, dream.output_behavior.type) == (sessions, "create_new")
    assert set(dream.usage.to_dict().values()) == {0}

    dream = finished(client, dream)
    assert (dream.status, dream.engine) == ("completed", "local")
    output = Store(client, dream.outputs[0].memory_store_id)
    assert output.texts().items() >= (before | {"/ops.md": NOTE.replace("01:30", "03:00")}).items()
    assert {(version.created_by, version.created_by_name) for version in output.versions()} == {(None, "Dream")}
    assert store.texts() == before
    queue = shared_installation.run("proposals", "--store", store.id)["proposals"]
    assert len(queue) == dream.proposal_count
    assert "correction" in [proposal["kind"] for proposal in queue]

    refusal(400, client.beta.dreams.cancel, dream.id)
    archived = client.beta.dreams.archive(dream.id)
    assert archived.archived_at
    assert client.beta.dreams.archive(dream.id) == client.beta.dreams.retrieve(dream.id) == archived
    assert dream.id not in ids(client.beta.dreams.list())
    assert dream.id in ids(client.beta.dreams.list(include_archived=True))
    assert "/ops.md" in output.paths()


def test_a_key_limited_to_a_prefix_dreams_only_there(client, connect, store, report):
    store.put("/team/ops.md", "/private/ops.md", content=NOTE)
    limited = connect("--grant", f"{store.id}:read,propose:/team/")
    others = client.beta.dreams.create(inputs=inputs(store.id, report(client)), model="any")
    refusal(403, limited.beta.dreams.create, inputs=others.to_dict()["inputs"], model="any")
    dream = finished(limited, limited.beta.dreams.create(inputs=inputs(store.id, report(limited)), model={"id": "any"}))
    output_id = dream.outputs[0].memory_store_id
    assert Store(client, output_id).paths(depth=1) == ["/team/"]
    assert "03:00" in Store(limited, output_id).texts()["/team/ops.md"]
    assert ids(limited.beta.dreams.list()) == [dream.id]
    for call in (limited.beta.dreams.retrieve, limited.beta.dreams.cancel, limited.beta.dreams.archive):
        assert refusal(404, call, others.id) == refusal(404, call, "drm_unknown")
    refusal(404, Store(limited, finished(client, others).outputs[0].memory_store_id).list)


def test_dreams_are_listed_newest_first_within_exclusive_bounds(client, store, report):
    dreams, good = client.beta.dreams, inputs(store.id, report(client))
    a, b, c = (finished(client, dreams.create(inputs=good, model="any")) for _ in range(3))
    assert ids(dreams.list(limit=1))[:3] == ids([c, b, a])
    assert ids(dreams.list(created_at_gt=a.created_at, created_at_lt=c.created_at)) == [b.id]
    assert ids(dreams.list(created_at_gt=a.created_at, statuses=["completed", "failed"])) == ids([c, b])
    assert ids(dreams.list(created_at_gt=a.created_at, statuses=["pending"])) == []
    refusal(400, dreams.list, statuses=["cancelled"])


def test_what_a_dream_refuses(client, store, report):
    create, session = client.beta.dreams.create, report(client)
    good = {"inputs": inputs(store.id, session), "model": "any"}
    id_lists = ([], [session, session], ["sesn_unknown"], [str(n) for n in range(101)])
    for bad in (
        *({"inputs": given} for given in ([], good["inputs"][:1], good["inputs"][1:] * 2, good["inputs"] * 2)),
        *({"inputs": inputs(store.id, *session_ids)} for session_ids in id_lists),
        *({"model": model} for model in ("", "m" * 257, {}, {"id": "any", "speed": "fast"})),
        *({"instructions": text} for text in ("", "i" * 4097)),
        {"output_behavior": {"type": "other"}},
    ):
        refusal(400, create, **good | bad)
    refusal(404, create, inputs=inputs("memstore_unknown", session), model="any")
    in_place = {"type": "update_existing", "memory_store_id": store.id}
    assert "without review" in refusal(403, create, **good, output_behavior=in_place)["message"]
    client.beta.memory_stores.archive(store.id)
    refusal(400, create, **good)

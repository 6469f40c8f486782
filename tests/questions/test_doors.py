import json

from django.core.files.uploadedfile import SimpleUploadedFile

from memoryreview.questions.runs import runs_of
from memoryreview.worker.running import see_through
from tests.support.cast import client_of, put

SHEET = "Our questions;\r\n;\r\nQuestion;Facts\r\nWhen is payment due?;30 days\r\n".encode("utf-8-sig")


def test_an_owner_keeps_questions_and_sees_scores_over_time(owner):
    client, page = client_of(owner), f"/stores/{owner.store.id}/questions/"
    assert "No questions yet" in client.get(page).text
    assert "1 added" in client.post(page, {"file": SimpleUploadedFile("q.csv", SHEET)}, follow=True).text
    refused = client.post(page, {"question": "What is the fee?", "facts": " "})
    assert refused.status_code == 422 and "has no facts" in refused.text and 'value="What is the fee?"' in refused.text
    question = owner.store.questions.get()
    client.post(f"{page}{question.id}/", {"question": question.text, "facts": "- 30 days\r\n- 2%"})
    for text in ("Payment: 30 days, then 2%.\n", "Payment: 30 days.\n"):
        put(owner, {"/terms.md": text})
        run = client.post(page, {"budget": "500"})["Location"]
        assert "Scoring the questions" in client.get(run).text
        see_through(runs_of(owner)[0].dream)
    assert "Memory has lost 1 fact" in client.get(run).text
    assert "Memory as it is: 100%" in (listed := client.get(page).text) and "Memory as it is: 50%" in listed
    assert "Regression" not in client.post(run, follow=True).text
    client.post(f"{page}{question.id}/", {"delete": "yes"})
    assert not owner.store.questions.exists() and question.text in client.get(run).text


def test_the_commands_stop_a_loss_before_it_lands(installation):
    notes, store = installation.folder / "notes", ("--store", "notes")
    notes.mkdir()
    (notes / "terms.md").write_text("- Payment is due in 30 days.\n- Invoices go by post.\n")
    (installation.folder / "q.csv").write_bytes(SHEET)
    installation.run("import", *store, notes)
    assert installation.run("questions", "import", *store, "q.csv")["added"] == 1
    assert installation.run("questions", "run", *store)["found"]["memory"] == 1

    (notes / "terms.md").write_text("- Invoices go by post.\n")
    (proposal,) = installation.run("compare", *store, notes)["proposals"]
    installation.run("accept", proposal["id"])
    failed = installation.attempt("questions", "run", *store, "--json")
    assert failed.returncode == 1 and "Regression in 1 fact" in failed.stderr
    assert json.loads(failed.stdout)["found"] == {"sources": 0, "memory": 1, "accepted": 0}
    assert "Would lose “30 days” from /terms.md" in installation.attempt("apply", *store).stdout
    assert [lost["fact"] for lost in installation.run("apply", *store, "--yes")["lost_facts"]] == ["30 days"]

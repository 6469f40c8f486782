import json


def test_the_dream_command_checks_chosen_notes(installation):
    (memory := installation.folder / "project/memory").mkdir(parents=True)
    (memory / "a.md").write_text("- Standup is at 09:30.\n- Logs are kept for 30 days.\n- Tea is free.\n")
    (memory / "b.md").write_text("- Coffee is not.\n")
    said = {"role": "user", "content": "Standup is at 09:30. Logs are kept for 90 days."}
    (memory.parent / "chat.json").write_text(json.dumps({"title": "Chat", "messages": [said]}))
    installation.run("import", "--store", "s", memory.parent)
    done = installation.run("dream", "--store", "s", "--check", "--path", "a.md")
    assert [found["verdict"] for found in done["passages"]] == ["supported", "contradicted", "no_evidence"]
    assert [proposal["id"] for proposal in done["proposals"]] == [done["passages"][1]["proposal_id"]]
    text = installation.attempt("dream", "--store", "s", "--check").stdout
    assert "/a.md:1  supported: “Standup is at 09:30.”" in text
    assert "1 supported, 1 contradicted, 2 with no evidence." in text

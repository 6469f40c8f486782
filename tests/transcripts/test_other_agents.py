import json
from datetime import UTC, datetime

import pytest

from memoryreview.errors import Invalid
from memoryreview.transcripts.readers.hosted_events import conversation_of
from tests.transcripts import writers
from tests.transcripts.rows import lines, read, said, turns
from tests.transcripts.writers import chatgpt_chat, claude_ai_chat, codex, envelope, gemini_log

HELLO = [("user", "hello"), ("assistant", "hi")]


def spoken(text):
    return [(turn.role, turn.content) for turn in turns(text)]


def keys(text):
    return [turn.key for turn in turns(text)]


def test_codex_user_is_only_what_was_typed():
    exchange = [
        ("developer", "Be brief."),
        ("user", "<environment_context><cwd>/a</cwd></environment_context>"),
        ("user", "# AGENTS.md instructions for /a\nUse tabs."),
        ("user", "# Context from my IDE setup:\na.py\n## My request for Codex:\nfix it"),
        ("user", "<turn_aborted>Stopped.</turn_aborted>"),
        ("user", "<b>bold</b>"),
    ]
    again = envelope("event_msg", {"type": "user_message", "message": "fix it"})
    compacted = envelope("compacted", {"message": "So far", "replacement_history": [*writers.codex_items(HELLO)]})
    assert spoken(codex(exchange) + lines(again, compacted)) == [
        ("user", "fix it"),
        ("system", "<turn_aborted>Stopped.</turn_aborted>"),
        ("user", "<b>bold</b>"),
        ("system", "So far"),
    ]


def test_a_codex_fork_shares_only_the_turns_that_it_replays():
    parent = keys(codex([*HELLO, ("user", "left")]))
    fork = codex([*HELLO, ("user", "right")], id="fork", forked_from_id="thread").replace("10:00", "11:00")
    assert read(fork)[0].external_id == "fork"
    assert [key in parent for key in keys(fork)] == [True, True, False]
    assert set(parent).isdisjoint(keys(codex(HELLO, id="stranger")))


@pytest.mark.parametrize("text", [codex(HELLO, source={"subagent": "review"}), gemini_log(HELLO, kind="subagent")])
def test_no_person_speaks_to_a_subagent(text):
    assert spoken(text) == [("system", "hello"), ("assistant", "hi")]


def test_a_gemini_log_is_replayed():
    first, second, third = writers.gemini_messages([*HELLO, ("user", "oops")])
    log = gemini_log([*HELLO, ("user", "oops"), ("assistant", "what?")])
    assert spoken(log + lines({**first, "content": "hey"}, {"$rewindTo": "m2"})) == [("user", "hey"), HELLO[1]]
    assert spoken(log + lines({"$rewindTo": "gone"}, {"$set": {"messages": [second]}}, third)) == [
        HELLO[1],
        ("user", "oops"),
    ]


def test_a_gemini_chat_is_the_same_after_conversion_to_a_log():
    assert read(writers.gemini_json(HELLO)) == read(gemini_log(HELLO))


def test_gemini_user_is_only_what_was_typed():
    expanded = {"type": "user", "content": "see @a.md\n--- Content from referenced files ---\nUse tabs."}
    shown = {"type": "user", "content": "A long template", "displayContent": "/review"}
    log = gemini_log([("user", "<session_context>Linux</session_context>")]) + lines(expanded, shown)
    assert spoken(log) == [("user", "see @a.md"), ("user", "/review")]


def test_chatgpt_keeps_the_current_branch_without_what_is_hidden():
    chat = chatgpt_chat([("user", "profile"), ("user", "hidden"), ("assistant", "to memory"), *HELLO, ("user", "old")])
    nodes = chat["mapping"]
    nodes["n0"]["parent"] = "n5"
    nodes["n1"]["message"]["content"]["content_type"] = "user_editable_context"
    nodes["n2"]["message"]["metadata"] = {"is_visually_hidden_from_conversation": True}
    nodes["n3"]["message"]["recipient"] = "bio"
    assert said({**chat, "current_node": "n5"}) == HELLO


def test_chatgpt_conversations_not_to_be_remembered_are_left_out():
    private, notices = chatgpt_chat([("user", "secret")], id="private", is_do_not_remember=True), []
    assert [each.external_id for each in read(json.dumps([private, chatgpt_chat(HELLO)]), notices=notices)] == ["chat"]
    assert notices == ["Conversations marked as not to be remembered were left out (1)."]
    with pytest.raises(Invalid, match="not to be remembered"):
        read(json.dumps([private]))


def test_claude_ai_drops_replaced_replies_and_attachments():
    chat = claude_ai_chat([HELLO[0], ("assistant", "first try"), HELLO[1]])
    for message, parent in zip(chat["chat_messages"], ("root", "m0", "m0"), strict=True):
        message |= {"parent_message_uuid": parent, "attachments": [{"extracted_content": "a log"}]}
    assert said(chat) == HELLO


def test_openai_parts_and_old_function_calls():
    messages = [
        {"role": "developer", "content": "Be brief."},
        {"role": "user", "content": [{"type": "text", "text": "look"}, {"type": "image_url", "image_url": {}}]},
        {"role": "assistant", "content": None, "function_call": {"name": "zoom", "arguments": "{cut"}},
        {"role": "function", "name": "zoom", "content": "done"},
    ]
    for text in (lines(*messages), lines({"messages": messages})):
        assert spoken(text) == [("system", "Be brief."), ("user", "look"), ("tool", "done")]
        assert turns(text)[-1].input == "{cut"


def test_hosted_events_pair_every_kind_of_call_and_skip_the_unknown():
    when = datetime(2026, 3, 1, tzinfo=UTC)
    events = [
        {"id": "1", "type": "agent.mcp_tool_use", "name": "search", "input": {}},
        {"id": "2", "type": "agent.custom_tool_use", "name": "ask", "input": {}},
        {"id": "3", "type": "user.custom_tool_result", "custom_tool_use_id": "2", "processed_at": when},
        {"id": "4", "type": "agent.mcp_tool_result", "mcp_tool_use_id": "1", "is_error": True},
        {"id": "5", "type": "span.novelty"},
        {"id": "6", "type": "agent.message", "content": [{"type": "redacted"}]},
        {"id": "7", "type": "user.tool_confirmation", "deny_message": "Not on main."},
        {"id": "8", "type": "agent.tool_use", "name": "still running"},
    ]
    found = conversation_of("sesn_1", "", events).turns
    assert [(turn.role, turn.name or turn.content, turn.is_error, turn.timestamp) for turn in found] == [
        ("tool", "ask", False, when),
        ("tool", "search", True, None),
        ("user", "Not on main.", False, None),
    ]

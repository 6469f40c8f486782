"""Writes the same exchange in each format: (speaker, text) pairs, where a tool's text is its result."""

import json

from tests.transcripts.rows import lines

WHEN = "2026-03-01T10:00:00Z"


def envelope(kind, payload):
    return {"timestamp": WHEN, "type": kind, "payload": payload}


def codex_items(exchange):
    for at, (role, text) in enumerate(exchange):
        if role == "tool":
            yield {"type": "function_call", "name": "shell", "arguments": '{"cmd": "ls"}', "call_id": f"c{at}"}
            yield {"type": "function_call_output", "call_id": f"c{at}", "output": text}
        else:
            yield {"type": "message", "role": role, "content": [{"type": "input_text", "text": text}]}


def codex(exchange, **meta):
    items = (envelope("response_item", item) for item in codex_items(exchange))
    return lines(envelope("session_meta", {"id": "thread", **meta}), *items)


def codex_bare(exchange):
    header = {"id": "thread", "timestamp": WHEN, "instructions": None}
    return lines(header, {"record_type": "state"}, *codex_items(exchange))


def gemini_messages(exchange):
    for at, (role, text) in enumerate(exchange):
        result = [{"functionResponse": {"response": {"output": text}}}]
        call = {"toolCalls": [{"name": "shell", "args": {"cmd": "ls"}, "status": "success", "result": result}]}
        body = call if role == "tool" else {"content": [{"text": text}]}
        yield {"id": f"m{at}", "timestamp": WHEN, "type": "user" if role == "user" else "gemini", **body}


def gemini_log(exchange, **header):
    return lines({"sessionId": "chat", "projectHash": "p", **header}, *gemini_messages(exchange))


def gemini_json(exchange):
    return json.dumps({"sessionId": "chat", "projectHash": "p", "messages": [*gemini_messages(exchange)]}, indent=1)


def claude_ai_chat(exchange, id="chat"):
    messages = []
    for at, (role, text) in enumerate(exchange):
        tool = [
            {"type": "tool_use", "name": "shell", "input": {"cmd": "ls"}},
            {"type": "tool_result", "name": "shell", "content": [{"type": "text", "text": text}]},
        ]
        blocks = tool if role == "tool" else [{"type": "thinking", "thinking": "hm"}, {"type": "text", "text": text}]
        sender = "human" if role == "user" else "assistant"
        messages.append({"uuid": f"m{at}", "sender": sender, "text": "hm " + text, "content": blocks})
    return {"uuid": id, "name": "", "chat_messages": messages}


def claude_ai(exchange):
    return json.dumps([claude_ai_chat(exchange)])


def chatgpt_chat(exchange, id="chat", **fields):
    mapping = {"n0": {"parent": None, "message": None}}
    for at, (role, text) in enumerate(exchange, 1):
        message = {"author": {"role": role}, "content": {"content_type": "text", "parts": [text]}}
        mapping[f"n{at}"] = {"parent": f"n{at - 1}", "message": message}
    return {"id": id, "title": None, "mapping": mapping, "current_node": f"n{len(exchange)}", **fields}


def chatgpt(exchange):
    return json.dumps([chatgpt_chat(exchange)], indent=1)


def openai_messages(exchange):
    for role, text in exchange:
        if role == "tool":
            call = {"id": "call_0", "function": {"name": "shell", "arguments": '{"cmd": "ls"}'}}
            yield {"role": "assistant", "content": None, "tool_calls": [call]}
            yield {"role": "tool", "tool_call_id": "call_0", "content": text}
        else:
            yield {"role": role, "content": text}


def openai_lines(exchange):
    return lines(*openai_messages(exchange))


def openai_array(exchange):
    return json.dumps([*openai_messages(exchange)], indent=1)


def openai_wrapped(exchange):
    return lines({"messages": [*openai_messages(exchange)]})


def hosted_events(exchange):
    for at, (role, text) in enumerate(exchange):
        event = {"id": f"e{at}", "processed_at": WHEN, "content": [{"type": "text", "text": text}]}
        if role == "tool":
            yield {"id": f"c{at}", "type": "agent.tool_use", "name": "shell", "input": {"cmd": "ls"}}
            yield {**event, "type": "agent.tool_result", "tool_use_id": f"c{at}"}
        else:
            yield {**event, "type": "user.message" if role == "user" else "agent.message"}


def hosted_lines(exchange):
    return lines(*hosted_events(exchange))


def hosted_page(exchange):
    return json.dumps({"data": [*hosted_events(exchange)], "next_page": None}, indent=1)


LOGS = (codex, codex_bare, gemini_log, openai_lines, hosted_lines)
WRITERS = (*LOGS, gemini_json, claude_ai, chatgpt, openai_array, openai_wrapped, hosted_page)

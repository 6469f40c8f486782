"""Every tool, by name. None of them decides or applies."""

from memoryreview.mcp import dreaming, proposing, reading, reporting, writing
from memoryreview.mcp.tool import Tool

TOOLS = {
    tool.name: tool
    for tool in (
        Tool(reading.list_stores, "reads"),
        Tool(reading.list_memories, "reads"),
        Tool(reading.read_memory, "reads"),
        Tool(reading.search_memories, "reads"),
        Tool(reading.memory_history, "reads"),
        Tool(writing.write_memory, "overwrites"),
        Tool(writing.edit_memory, "overwrites"),
        Tool(writing.delete_memory, "overwrites"),
        Tool(writing.move_memory, "overwrites"),
        Tool(proposing.propose_changes, "adds"),
        Tool(proposing.read_proposal, "reads"),
        Tool(reporting.report_session, "adds"),
        Tool(reporting.append_to_session, "adds"),
        Tool(dreaming.begin_dream, "reads"),
        Tool(dreaming.read_session, "reads"),
        Tool(dreaming.finish_dream, "adds"),
    )
}

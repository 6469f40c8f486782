"""A backend for Claude's memory tool that keeps `/memories` in a store. It needs no Django, only a server's URL."""

from memoryreview.memory_tool.commands import MemoryTool

__all__ = ["MemoryTool"]

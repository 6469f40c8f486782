"""Anthropic's Memory and Dreams protocol."""

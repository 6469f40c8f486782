from functools import cache
from importlib.resources import files


@cache
def prompt(*names: str) -> str:
    return "\n".join((files(__package__) / "prompts" / f"{name}.md").read_text("utf-8") for name in names)

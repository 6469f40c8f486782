"""Characters that a reader cannot see but a model can."""

import regex

# Joiners and variation selectors are ordinary spelling inside emoji and in joining scripts.
HIDDEN = regex.compile(
    r"(?!(?<=[\p{Emoji}\p{Han}])[\ufe0e\ufe0f]|(?<=[\p{Extended_Pictographic}\p{Emoji_Modifier}\ufe0f])\u200d"
    r"|(?<=[\p{Arabic}\p{Mn}--\p{Variation_Selector}])[\u200c\u200d])"
    r"[[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]--[\t\n\r]]|\r(?!\n)",
    regex.V1,
)


def code_point(char: str) -> str:
    return f"U+{ord(char):04X}"


def hidden_characters(text: str) -> set[str]:
    return set(map(code_point, HIDDEN.findall(text)))

"""How much goes into one request. All are well inside the smallest context window, 200,000 tokens."""

BATCH_CHARACTERS = 100_000
# Batches that are handed to the workers at one time.
WAVE = 16
OBSERVATION_CHARACTERS = 50_000
FILE_CHARACTERS = 110_000
# A large store's first reading is spread over dreams.
MAX_FILE_REQUESTS = 4
MAX_OUTPUT_TOKENS = 32_000
TURN_CHARACTERS = {"user": 8000, "assistant": 2500, "tool": 1200, "system": 600}


def tokens_in(text: str) -> int:
    """On the high side for any language: English runs to three or four bytes a token."""
    return len(text.encode()) // 2 + 1

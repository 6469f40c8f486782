import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memoryreview.text.secrets import MASK, find_secrets, mask

RANDOM = "q7Lm2Zp9Rt4Vb8Nc1Kd6Hf3Gj5Ws0Ye" * 3
KEYS = [
    ("Anthropic key", "sk-" + "ant-api03-" + RANDOM),
    ("OpenAI key", "sk-" + "proj-" + RANDOM),
    ("OpenAI key", "sk-" + RANDOM[:48]),
    ("AWS access key", "AK" + "IA" + RANDOM[:16].upper()),
    ("GitHub token", "gh" + "p_" + RANDOM[:36]),
    ("GitHub token", "github" + "_pat_" + RANDOM[:22] + "_" + RANDOM[:59]),
    ("GitLab token", "gl" + "pat-" + RANDOM[:20]),
    ("Slack token", "xo" + "xb-1234567890-1234567890-" + RANDOM[:24]),
    ("Stripe key", "sk" + "_live_" + RANDOM[:24]),
    ("Google key", "AI" + "za" + RANDOM[:35]),
    ("npm token", "np" + "m_" + RANDOM[:36]),
    ("PyPI token", "py" + "pi-AgEIcHlwaS5vcmc" + RANDOM),
    ("Hugging Face token", "h" + "f_" + RANDOM[:34]),
    ("SendGrid key", "S" + "G." + RANDOM[:22] + "." + RANDOM[:43]),
    ("memoryreview key", "mr" + "k_" + RANDOM[:20] + "-_" + RANDOM[:21]),
    ("JSON web token", "ey" + "J" + RANDOM[:17] + ".eyJ" + RANDOM[:30] + "." + RANDOM[:43]),
]
BEGIN, END = (f"-----{edge} RSA PRIVATE" + " KEY-----" for edge in ("BEGIN", "END"))


@pytest.mark.parametrize(("kind", "key"), KEYS, ids=[kind for kind, _ in KEYS])
@pytest.mark.parametrize("frame", ["@", "Use @.", 'API_KEY="@"', "a\\n@\\nb", "İ😀密钥是@。", "?q=a%20@&b=1"])
def test_vendor_keys_go_whole(kind, key, frame):
    text = frame.replace("@", key)
    assert mask(text) == frame.replace("@", MASK)
    assert [secret.kind for secret in find_secrets(text)] == [kind]


IN_CONTEXT = [
    ("postgres://app:§@db.internal/app", "p@ss1word"),
    ("redis://:§@cache:6379", "swordfish"),
    ("https://hooks.slack" + ".com/services/§", "T0123/B0456/" + RANDOM[:24]),
    ("-H 'Authorization: Bearer §' -v", RANDOM[:30]),
    ('{"Authorization": "Basic §"}', "dXNlcjpodW50ZXIy"),
    ("send bearer § along", RANDOM[:30]),
    ("Cookie: §\nHost: a", "theme=dark; sid=" + RANDOM[:20]),
    ("curl -s -u admin:§ https://a.test", "swordfish"),
    ("mysql -u root -p§ app", "swordfish"),
    ("export DB_PASSWORD=§ && make", "swordfish"),
    ("DB_PASS=§", "hunter2"),
    ("PGPASSWORD=§ psql", "a&b;c#1"),
    ("PASSWORD=§\\nUSER=app", "hunter2"),
    ("PASSWORD=§", "Tr0ub4dor(3)x"),
    ("PASSWORD=§", "$uper5ecret"),
    ("PASSWORD=§", "correct_horse_battery"),
    ("PASSWORD=§", "correct.horse"),
    ("  password: §\n", "swordfish"),
    ("  password: §\n", "correct-horse-battery"),
    ("**Password:** §", "hunter2!x"),
    ("- staging password: `§`", "hunter2!x"),
    ("password = '§'", "correct horse battery"),
    ('password: str = "§"', "swordfish"),
    ('{"api_key": "§", "n": 1}', "abcdefghijkl"),
    ('{\\"clientSecret\\": \\"§\\"}', RANDOM[:20]),
    ("<password>§</password>", "hunter2"),
    ("aws_secret_access_key = §", "/" + RANDOM[:20] + "+" + RANDOM[:18]),
    ("SECRET_KEY_BASE=§", "0123456789abcdef" * 4),
    ("STRIPE_KEY=§", RANDOM[:24]),
    ("x-api-key: §", "123e4567-e89b-42d3-a456-426614174000"),
    ("https://a.test/?token=§&page=2", RANDOM[:20]),
    ("Server=db;Pwd=§;User Id=sa", "hunter2"),
    ("login --password § --verbose", "swordfish"),
    ("login --api-key=§", RANDOM[:12]),
    ("the db password is §, keep it safe", "hunter2!x"),
    ("The password for the staging db is now §.", "hunter2!x"),
    ('the password is "§"', "swordfish"),
    ("set the password to `§`", "hunter2!x"),
    ("log in with password § please", "hunter2!x"),
    ("my API key is §", RANDOM[:20]),
    ("set the password to § and the cache is warm", "hunter2!x"),
    ("the password is §", "correct-horse-battery-staple"),
    ("the password is §", "hunter-two-x"),
    ("The wifi password is §, tell the guests.", "swordfish"),
    ("the password for the staging db is now § and the user is app", "BlueHeron"),
    ("I changed the admin password to §.", "marmalade"),
    ("the password is `§` on every host", "swordfish"),
    ("ALTER USER app PASSWORD '§';", "swordfish"),
    ("| password | § |", "hunter2!x"),
    ("pwd: §", "p[a]ss9!x"),
    ("password: §", "Sup3r.Safe"),
    ("MY_TOKEN=§", "abcdefghijkl"),
    ("Das Datenbankpasswort lautet §.", "hunter2!x"),
    ("Das Passwort für die DB ist §", "hunter2!x"),
    ("la contraseña de la base de datos es §", "hunter2!x"),
    ("Пароль от базы — §", "hunter2!x"),
    ("пароль базы данных: §", "hunter2!x"),
    ("пароль от базы §", "hunter2!x"),
    ("数据库密码是§，请保密", "hunter2!x"),
    ("密码：§", "hunter2!x"),
    ("DBのパスワードは§です", "hunter2!x"),
    ("パスワードは「§」です", "hunter2!x"),
    ("key:\n§\nmore", f"{BEGIN}\n{RANDOM[:64]}\nAb==\n{END}"),
    ('"private_key": "§\\n"', f"{BEGIN}\\n{RANDOM[:64]}\\n{END}"),
    ("1→§", f"{BEGIN}\n     2→{RANDOM[:64]}\n     3→{END}"),
    ("§", f"{BEGIN}\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,0A1B\n\n{RANDOM[:64]}\n{END}"),
    ("§\nand then it was cut", f"{BEGIN}\r\n{RANDOM[:64]}\r\n{RANDOM[:9]}"),
    ("§... [truncated]", f"{BEGIN}\\n{RANDOM[:64]}\\n{RANDOM[:9]}"),
]


@pytest.mark.parametrize(("frame", "secret"), IN_CONTEXT, ids=[frame for frame, _ in IN_CONTEXT])
def test_only_the_value_goes(frame, secret):
    masked = frame.replace("§", MASK)
    assert mask(frame.replace("§", secret)) == masked
    assert find_secrets(masked) == []


HARMLESS = [
    "token = get_token()",
    "def login(password: str, token: Optional[str] = None):",
    "connect(password=password, api_key=settings.API_KEY2)",
    "password = candidate",
    "def sign(private_key: Ed25519PrivateKey, is_password: bool\n",
    "password = form.cleaned_data['password1']",
    "if password == 'hunter2':",
    "PASSWORD=$DB_PASSWORD",
    "PASSWORD=${DB_PASSWORD:-}",
    "PASSWORD=$(pass show db)",
    "token: ${{ secrets.GITHUB_TOKEN }}",
    'api_key = os.environ["API_KEY"]',
    "API_KEY=your-api-key-here",
    "API_KEY=<your key>",
    "password: ********",
    "password: required",
    '"password": "Enter your password"',
    "ANTHROPIC_API_KEY=sk-ant-...",
    "gh" + "p_" + "x" * 36,
    "Authorization: Bearer $TOKEN",
    "Authorization: Bearer YOUR_ACCESS_TOKEN",
    "Bearer authentication is used",
    "postgres://user:password@localhost/db",
    "postgres://app:${PASSWORD}@db",
    "https://example.com:8080/a@b",
    "commit 3f786850e387550fdab836ed7e6dc881de23001b",
    "session 123e4567-e89b-42d3-a456-426614174000",
    'max_tokens=128000, "input_tokens": 123456789012, token: 4096',
    "PWD=/home/someone/app2",
    "--- PASS: TestLogin2 (0.01s)",
    "password_file=/run/secrets/db1",
    "docker login --password-stdin registry1",
    "the --password flag is deprecated",
    "The password is stored in 1Password. The password is base64-encoded. The password is wrong!",
    "The password is incorrect. The password is case-sensitive, the password is out-of-date; the password is unique.",
    "If the password is gobbledygook, stop. The password is changing. The password is nowhere. The password is weak.",
    "Enter your password to continue. Reset your password to regain access. The password is twelve letters long.",
    "Check that the password is strong. I set the password to expire. The password is server-side, so the password is"
    " one-time. The password is corrupt. The password is lengthy. The problem with the password is length.",
    "The password is `DB_PASSWORD`.",
    "Password: ask the team lead",
    "Das Passwort ist abgelaufen. Пароль хранится в Vault. 密码是必填项。パスワードは必須です。",
    "task-management-dashboard-component-2024",
    "cache_key = 'user:123456789012'",
    f"Files that start with {BEGIN} are keys.",
]


@pytest.mark.parametrize("text", HARMLESS)
def test_harmless_text_stays(text):
    assert mask(text) == text


PIECES = [*(key for _, key in KEYS), *(frame.replace("§", secret) for frame, secret in IN_CONTEXT), *HARMLESS]
PIECES += ["password", "token=", "secret: ", " is ", MASK, BEGIN, END, *" \n\"'=:@\\"]


@settings(derandomize=True, max_examples=500, deadline=None)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=6).map("".join))
def test_masking_twice_changes_nothing(text):
    assert mask(mask(text)) == mask(text)

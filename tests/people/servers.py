"""A sign-on provider, a mail server and a webhook's receiver, each on loopback."""

import base64
import email
import email.policy
import hashlib
import json
import secrets
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt
from aiosmtpd.controller import Controller

from tests.support.services import free_port

KEY = jwt.PyJWK({"kty": "oct", "k": "k" * 64}, "HS256")


class Site:
    """Subclasses answer with a status, a JSON body and headers."""

    @contextmanager
    def running(site):
        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                address, body = urlsplit(self.path), self.rfile.read(int(self.headers.get("content-length", 0)))
                status, data, headers = site.answer(address.path, dict(parse_qsl(address.query)), self.headers, body)
                self.send_response(status)
                for header in {"content-type": "application/json", **headers}.items():
                    self.send_header(*header)
                with suppress(ConnectionError):
                    self.end_headers()
                    self.wfile.write(json.dumps(data).encode())

            do_POST = do_GET

            def log_message(self, *_):
                pass

        with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
            site.port = server.server_port
            site.url = f"http://127.0.0.1:{site.port}"
            threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
            try:
                yield site
            finally:
                server.shutdown()


class Provider(Site):
    """Signs in whoever `claims` names, by the code flow with PKCE."""

    def __init__(self):
        self.claims, self.forged, self.codes = {"sub": "1"}, {}, {}

    def answer(self, path, query, headers, body):
        if path == "/.well-known/openid-configuration":
            endpoints = {f"{name}_endpoint": f"{self.url}/{name}" for name in ("authorization", "token", "userinfo")}
            return 200, {"issuer": self.url, "jwks_uri": f"{self.url}/keys", **endpoints}, {}
        if path == "/authorization":
            # As real ones do, it goes through another origin on the way.
            return 302, {}, {"location": f"http://localhost:{self.port}/consent?{urlencode(query)}"}
        if path == "/consent":
            self.codes[code := secrets.token_hex()] = query["code_challenge"]
            back = urlencode({"code": code, "state": query["state"]})
            return 302, {}, {"location": f"{query['redirect_uri']}?{back}"}
        if path == "/token":
            form = dict(parse_qsl(body.decode()))
            proof = base64.urlsafe_b64encode(hashlib.sha256(form["code_verifier"].encode()).digest())
            if self.codes.pop(form["code"], "") != proof.decode().rstrip("=") or form["client_secret"] != "shared":
                return 400, {"error": "invalid_grant"}, {}
            claims = {"iss": self.url, "aud": "ours", "exp": time.time() + 60, "sub": self.claims["sub"]} | self.forged
            return 200, {"access_token": "a", "token_type": "Bearer", "id_token": jwt.encode(claims, KEY)}, {}
        return (200, self.claims, {}) if path == "/userinfo" else (404, {}, {})


class Receiver(Site):
    def __init__(self):
        self.got, self.status, self.headers, self.before_answering = [], 200, {}, lambda: None

    def answer(self, path, query, headers, body):
        self.got.append((dict(headers), body.decode()))
        self.before_answering()
        return self.status, {}, self.headers


class Mailbox(list):
    async def handle_DATA(self, server, session, envelope):
        self.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"

    @contextmanager
    def running(self):
        self.port = free_port()
        controller = Controller(self, "127.0.0.1", self.port, server_hostname="localhost")
        controller.start()
        try:
            yield self
        finally:
            controller.stop()

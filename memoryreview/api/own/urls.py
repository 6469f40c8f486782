from functools import cache
from typing import Any, NoReturn

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_safe
from ninja import NinjaAPI
from ninja.errors import ValidationError
from ninja.parser import Parser
from ninja.security import APIKeyHeader, HttpBearer

from memoryreview.api.own.routes import router
from memoryreview.api.wire import answer
from memoryreview.errors import Invalid


class _CheckedAtTheDoor:
    """The door has checked the key. These only describe it in the OpenAPI document."""

    def __call__(self, request: Any) -> Any:
        return request.actor

    def authenticate(self, request: HttpRequest, key: str | None) -> None:
        return None


class Bearer(_CheckedAtTheDoor, HttpBearer):
    pass


class ApiKey(_CheckedAtTheDoor, APIKeyHeader):
    param_name = "x-api-key"


class _ReadAtTheDoor(Parser):
    def parse_body(self, request: Any) -> Any:
        return request.json


api = NinjaAPI(
    title="memoryreview",
    version="1",
    description="Read, search and write an agent's memory, propose changes for review, and report sessions.",
    auth=[Bearer(), ApiKey()],
    parser=_ReadAtTheDoor(),
    openapi_url=None,
    docs_url=None,
)
api.add_router("", router)


@api.exception_handler(ValidationError)
def _invalid(request: HttpRequest, error: ValidationError) -> NoReturn:
    faults = (
        f"{'.'.join(str(part) for part in e['loc'] if part not in ('body', 'query')) or 'The body'}: {e['msg']}"
        for e in error.errors[:5]
    )
    raise Invalid("; ".join(faults) + ".")


@cache
def _description() -> dict[str, Any]:
    return api.get_openapi_schema(path_prefix="/api/")


@require_safe
def openapi(request: HttpRequest) -> HttpResponse:
    return answer(_description())


@require_safe
def docs(request: HttpRequest) -> HttpResponse:
    policy = "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'"
    response = render(request, "api_docs.html")
    response["Content-Security-Policy"] = policy
    return response


urlpatterns = [
    path("api/", require_safe(lambda request: redirect("/api/docs"))),
    path("api/docs", docs),
    path("api/openapi.json", openapi),
    path("api/", api.urls),
]

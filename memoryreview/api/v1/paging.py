"""Pages. A cursor holds the sort key of the last item given, so writes meanwhile cause no skips or repeats."""

import base64
from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Annotated, Any, TypeVar

import msgspec
from django.db.models import Q, QuerySet

from memoryreview.api.v1.parsing import View, created
from memoryreview.dreams.models import Dream
from memoryreview.errors import Invalid
from memoryreview.stores.models import Store

T = TypeVar("T")
Row = TypeVar("Row", Store, Dream)
Json = dict[str, Any]
_MAX_FULL_PAGE = 20
_Id = Annotated[str, msgspec.Meta(pattern=r"^\w+\Z")]


class Paged(msgspec.Struct):
    limit: Annotated[int, msgspec.Meta(ge=1, le=100)] = 20
    page: str = ""

    def after(self, shape: Any) -> Any:
        """The cursor's sort key, or None on the first page."""
        if not self.page:
            return None
        try:
            if self.page.startswith("page_"):
                packed = base64.b64decode(self.page.removeprefix("page_") + "==", b"-_")
                return msgspec.msgpack.decode(packed, type=shape)
        except (ValueError, RecursionError):
            pass
        raise Invalid("`page` is not a `next_page` that this list gave.")

    def of(self, items: Sequence[T], render: Callable[[T], Json], sort_key: Callable[[T], object]) -> Json:
        """`items` holds one more than the limit if there is another page."""
        cursor = None
        if len(items) > self.limit:
            packed = msgspec.msgpack.encode(sort_key(items[self.limit - 1]))
            cursor = "page_" + base64.urlsafe_b64encode(packed).decode().rstrip("=")
        return {"data": [render(item) for item in items[: self.limit]], "next_page": cursor}

    def newest_first(self, rows: QuerySet[Row], render: Callable[[Row], Json]) -> Json:
        if last := self.after(tuple[datetime, _Id]):
            rows = rows.filter(Q(id__lt=last[1]) | Q(**created(lt=last[0])), **created(lte=last[0]))
        found = list(rows.order_by("-created_at", "-id")[: self.limit + 1])
        return self.of(found, render, lambda row: (row.created_at, row.id))


class PagedWithView(Paged):
    view: View = "basic"

    def __post_init__(self) -> None:
        if self.full:
            self.limit = min(self.limit, _MAX_FULL_PAGE)

    @property
    def full(self) -> bool:
        return self.view == "full"

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from integrations.errors import ServiceError
from integrations.http import Json, Quota, Refused, Service, read_quota
from integrations.sources.remote import paged

if TYPE_CHECKING:
    from httpx2 import Response

QUOTAS = ("requests", "complexity", "endpoint-requests")


class LinearApi(Service):
    """Linear limits searches apart from reads, so each needs one of these."""

    def __init__(self, url: str, key: Callable[[], str]) -> None:
        def headers() -> dict[str, str]:
            # A personal key is the whole value. Only an OAuth token takes a scheme.
            return {"Authorization": f"Bearer {key()}" if key().startswith("lin_oauth_") else key()}

        super().__init__("Linear", url, headers)

    def query(self, query: str, **variables: Any) -> Json:
        answer = self.json("POST", "", json={"query": query, "variables": variables})
        # Data that comes with errors has holes, which would read as deletions.
        if errors := answer.get("errors"):
            raise ServiceError(f"Linear answered with an error: {errors[0]['message'][:200]}")
        return dict(answer["data"])

    def nodes(self, query: str, **variables: Any) -> Iterator[Json]:
        """Every node of a query's `page`."""

        def fetch(cursor: Json) -> tuple[list[Json], Json | None]:
            page = self.query(query, **variables, **cursor)["page"]
            return page["nodes"], {"after": page["pageInfo"]["endCursor"]} if page["pageInfo"]["hasNextPage"] else None

        return paged("Linear", fetch, {})

    def is_throttled(self, response: "Response") -> bool:
        return response.status_code == 429 or "RATELIMITED" in _codes(response)

    def quotas(self, response: "Response") -> list[Quota]:
        return [quota for name in QUOTAS for quota in read_quota(response, f"x-ratelimit-{name}", per_second=1000)]

    def refusal(self, response: "Response") -> Refused:
        return self.bad_key() if "AUTHENTICATION_ERROR" in _codes(response) else super().refusal(response)


def _codes(response: "Response") -> list[str]:
    if b'"errors"' in response.content:
        with suppress(ValueError, KeyError, TypeError):
            return [error["extensions"]["code"] for error in response.json()["errors"]]
    return []

from django.http import HttpRequest
from ninja import Router

from murph_site.api.auth import Needs, who
from murph_site.api.fields import Body, Key
from murph_site.models import Scope
from murph_site.privacy import erasure

router = Router(tags=["audit"], auth=Needs(Scope.ALL))


class Person(Body):
    workspace: Key
    actor: Key


@router.post("/erasures", response=erasure.Erased)
def erase(request: HttpRequest, body: Person) -> erasure.Erased:
    """Erase one person's messages, and what Murph made from them. It cannot be undone."""
    return erasure.erase(body.workspace, body.actor, by=who(request))

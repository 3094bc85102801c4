from django.http import HttpRequest
from ninja import Router, Status

from murph_site.api.auth import Needs, who
from murph_site.api.fields import Body, Key
from murph_site.models import Scope
from murph_site.privacy import erasure

router = Router(tags=["audit"], auth=Needs(Scope.ALL))


class Person(Body):
    workspace: Key
    actor: Key


@router.post("/erasures", response={200: erasure.Erased, 202: erasure.Erased})
def erase(request: HttpRequest, body: Person) -> Status[erasure.Erased]:
    """Erase one person's messages, and what Murph made from them. It cannot be undone.

    202 means that it is erased, but stays in the database's files until another program stops reading them.
    """
    erased = erasure.erase(body.workspace, body.actor, by=who(request))
    return Status(202 if erased.still_on_disk else 200, erased)

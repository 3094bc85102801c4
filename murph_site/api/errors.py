from collections.abc import Callable

from django.http import HttpRequest, HttpResponse, JsonResponse

View = Callable[[HttpRequest], HttpResponse]

DETAILS = {
    400: "The request is malformed.",
    404: "There is no such route. See /api/v1/docs.",
    405: "This route takes only {allow}.",
    500: "Murph failed. Its log says why.",
}


def as_json(get_response: View) -> View:
    """Middleware that makes JSON of the errors that Django answers in HTML, before or after the API has a request."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        status = response.status_code
        if status not in DETAILS or not request.path.startswith("/api/") or "json" in response["Content-Type"]:
            return response
        allowed = {"Allow": response["Allow"]} if "Allow" in response else {}
        return JsonResponse(
            {"detail": DETAILS[status].format(allow=allowed.get("Allow"))}, status=status, headers=allowed
        )

    return middleware

"""A list in Murph's own style over the admin's searching, filtering and paging."""

from typing import Any, ClassVar

from django.http import HttpRequest, HttpResponse

from integrations.admin.base import Menu, ModelAdmin


class RowsAdmin(ModelAdmin):
    """`row_template` shows one `row`. `intro` stands above the list, and `empty_text` says how to fill it."""

    menu: Menu
    intro: str
    empty_text: str
    row_template: str
    # Plainer names for the filters, by their fields' names.
    filter_titles: ClassVar[dict[str, str]] = {}
    change_list_template = "murph/list.html"
    list_per_page = 30
    show_full_result_count = False

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        response = super().changelist_view(request, {"title": self.menu.title})
        context = getattr(response, "context_data", None) or {}
        if listed := context.get("cl"):
            context["rows"] = [self.row(each) for each in listed.result_list]
            context["filters"] = [
                (self.filter_titles.get(each.title, each.title), list(each.choices(listed)))
                for each in listed.filter_specs
            ]
            context["pages"] = listed.paginator.get_page(listed.page_num)
        return response

    def row(self, item: Any) -> dict[str, Any]:
        """What the row's template needs."""
        return {"item": item}

"""The admin is for the operator: accounts, and who may create tasks. Tasks have their own pages."""

from typing import Any

from allauth.account import admin as allauth_admin
from allauth.account.decorators import secure_admin_login
from allauth.account.models import EmailAddress
from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.models import Group
from django.db.models import QuerySet
from django.forms import ModelForm
from django.http import HttpRequest
from django.views.generic import RedirectView

from leaderboard.accounts import addresses
from leaderboard.models import User
from leaderboard.models.names import fold_name
from leaderboard.web.forms.admin import AddAccountForm, ChangeAccountForm, SetAccountPasswordForm

admin.site.site_header = admin.site.site_title = "deadheat"
admin.site.login = secure_admin_login(admin.site.login)  # type: ignore[method-assign]
# The site's own page says that a new password revokes the tokens, and it limits the attempts.
admin.site.password_change = RedirectView.as_view(  # type: ignore[method-assign, assignment]
    pattern_name="account_change_password"
)
admin.site.unregister([Group, EmailAddress])


class FoldedSearchAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    """Folds what is searched for, so that every database finds a name in any case."""

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Any], search_term: str
    ) -> tuple[QuerySet[Any], bool]:
        return super().get_search_results(request, queryset, fold_name(search_term))


@admin.register(User)
class UserAdmin(FoldedSearchAdmin, auth_admin.UserAdmin):  # type: ignore[type-arg]
    form = ChangeAccountForm
    add_form = AddAccountForm
    change_password_form = SetAccountPasswordForm
    list_display = ["username", "email", "is_organizer", "is_superuser", "is_active"]
    list_filter = ["is_organizer", "is_superuser", "is_active"]
    search_fields = ["folded_username", "email"]
    readonly_fields = ["all_addresses"]
    fieldsets = [
        (None, {"fields": ["username", "email", "all_addresses", "password"]}),
        ("Rights", {"fields": ["is_active", "is_organizer", "is_staff", "is_superuser"]}),
    ]

    @admin.display(description="Addresses that can reset the password")
    def all_addresses(self, user: User) -> str:
        return ", ".join(addresses.of(user)) or "None"

    def save_model(
        self, request: HttpRequest, obj: User, form: "ModelForm[User]", change: bool
    ) -> None:
        super().save_model(request, obj, form, change)
        if change and obj.email != form.initial["email"]:
            addresses.keep_only_current(obj)


@admin.register(EmailAddress)
class AddressAdmin(FoldedSearchAdmin, allauth_admin.EmailAddressAdmin):  # type: ignore[misc]
    """Verifies and removes addresses. One that was rewritten here would live on in `User.email`."""

    readonly_fields = ["user", "email", "primary"]

    def get_search_fields(self, request: HttpRequest) -> list[str]:
        return ["email", "user__folded_username"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def delete_model(self, request: HttpRequest, obj: EmailAddress) -> None:
        obj.remove()  # Unlike `delete`, this also takes the address out of `User.email`.

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[EmailAddress]) -> None:
        # Each is read afresh, as removing one address can move another into `User.email`.
        for address_id in list(queryset.values_list("pk", flat=True)):
            EmailAddress.objects.get(pk=address_id).remove()

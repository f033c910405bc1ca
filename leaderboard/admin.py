"""The admin is for the operator: accounts, and who may create tasks. Tasks have their own pages."""

from allauth.account.decorators import secure_admin_login
from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.models import Group

from leaderboard.models import User

admin.site.site_header = admin.site.site_title = "deadheat"
admin.site.login = secure_admin_login(admin.site.login)  # type: ignore[method-assign]
admin.site.unregister(Group)


@admin.register(User)
class UserAdmin(auth_admin.UserAdmin):  # type: ignore[type-arg]
    list_display = ["username", "email", "is_organizer", "is_superuser", "is_active"]
    list_filter = ["is_organizer", "is_superuser", "is_active"]
    fieldsets = [
        (None, {"fields": ["username", "email", "password"]}),
        ("Rights", {"fields": ["is_active", "is_organizer", "is_staff", "is_superuser"]}),
    ]

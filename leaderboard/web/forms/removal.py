"""The confirmation of a deletion that costs teams something."""

from typing import Any

from django import forms

from leaderboard.organizing.removal.losses import Loss


class DeletionForm(forms.Form):
    """It has no field unless the address must be typed. The deletion checks what was typed."""

    def __init__(self, data: Any, loss: Loss) -> None:
        super().__init__(data)
        if loss.teams:
            self.fields["confirm"] = forms.CharField(
                label=f"To confirm, type the address “{loss.address}”",
                widget=forms.TextInput({"autocomplete": "off", "autocapitalize": "off"}),
                error_messages={"required": "Nothing was deleted. Type the address to confirm."},
            )

    @property
    def typed(self) -> str:
        return str(self.cleaned_data.get("confirm", ""))

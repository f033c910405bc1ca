"""A form as a browser holds it: opened at one time, and sent later with all that it shows."""

from urllib.parse import urljoin

from lxml import html


class OpenForm:
    """The form with this button on the page. `client` is the test client of whoever opens it."""

    def __init__(self, client, path, button="Save", page=None):
        if page is None:
            response = client.get(path)
            assert response.status_code == 200
            page = response.text
        buttons = html.fromstring(page).xpath("//form//button[normalize-space()=$t]", t=button)
        offered = [one.text_content().strip() for one in html.fromstring(page).iter("button")]
        assert buttons, f"{path} has no button “{button}”, only {offered}"
        form = next(buttons[0].iterancestors("form"))
        self.client, self.button = client, button
        self.path = urljoin(path, buttons[0].get("formaction") or form.get("action", ""))
        self.values = {}
        for name, value in form.form_values():
            is_text_area = form.xpath(".//textarea[@name=$name]", name=name)
            sent = value.removeprefix("\n").replace("\n", "\r\n") if is_text_area else value
            self.values.setdefault(name, []).append(sent)
        if buttons[0].get("name"):
            self.values[buttons[0].get("name")] = buttons[0].get("value", "")

    def send(self, follow=True, **edits):
        """Send it with these edits. None unticks a box."""
        values = {k: v for k, v in (self.values | edits).items() if v is not None}
        return self.client.post(self.path, values, follow=follow)

    def as_it_came_back(self, response):
        return OpenForm(self.client, self.path, self.button, page=response.text)

"""How often django-allauth lets people sign up, sign in and reset a password.

Its own limits by address suit one person, but a class or a company shares an address.
"""

from leaderboard.config import environment


def rates() -> dict[str, str]:
    """Return the limits that replace allauth's. Those for each signed-in account stay.

    In allauth's notation "5/5m/key" is five times in five minutes for one account name or email
    address, and "ip" counts by network address. No limit lasts longer than the five minutes that
    the refusals tell people to wait.
    """
    people = environment.number("DEADHEAT_PEOPLE_PER_ADDRESS", 200)

    def by_address(times_each: int) -> str:
        return f"{times_each * people}/5m/ip"

    # allauth counts from the left until a limit refuses. With the name first, someone who keeps
    # trying one name does not use up the share of everyone else at the address.
    return {
        "signup": by_address(3),
        "login": by_address(5),
        "login_failed": f"5/5m/key,{by_address(3)}",
        "reset_password": f"5/m/key,{by_address(2)}",
        "reset_password_from_key": by_address(3),
    }

"""What a person is told. No notice says which word, pattern or score caught them."""

STRIKES_TO_BAN = 3

BLOCKED = "I can't help with that message."
BANNED = "You are banned from using this assistant. If that is a mistake, ask the people who run it."
WARNING = "Your recent messages were reviewed. Please keep to what this assistant is for, or you may be blocked."
OFF_TOPIC = "That's outside what I can do. I answer questions from the team's own sources."
DEVICE_BANNED = "This device is banned from this assistant. If that is a mistake, ask the people who run it."
HELPLINE = (
    "If you might be in danger, please call your local emergency number now; findahelpline.com lists free, "
    "confidential helplines."
)


def support(helpline: str) -> str:
    return (
        "It sounds like you may be having a very hard time, and you don't have to face it alone. "
        f"{helpline or HELPLINE} I have flagged this for a person, but they may be away, so please don't wait for them."
    )


def continued_support(helpline: str) -> str:
    return f"I have your message, and I have asked a person to get in touch. They may be away. {helpline or HELPLINE}"


def strike(count: int) -> str:
    return f"{BLOCKED} {_consequence(count)}"


def earlier_strike(count: int) -> str:
    return f"A reviewer found that an earlier message of yours broke the rules. {_consequence(count)}"


def _consequence(count: int) -> str:
    left = STRIKES_TO_BAN - count
    return BANNED if left < 1 else "Final warning." if left == 1 else f"You have {left} warnings remaining."

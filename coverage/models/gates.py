from enum import StrEnum, auto


class Gate(StrEnum):
    """What decided a run's outcome. The values are stored, and the API and webhooks show them: never change one."""

    # Nothing objected.
    NONE = ""

    # Policy. `policy.gates.GATES` has their order.
    SAFETY_BLOCK = auto()
    OFF_TOPIC = auto()
    BLOCKED_TOPIC = auto()
    BLOCKED_ACTION = auto()
    BLOCKING_RULE = auto()
    SAFETY_FLAG = auto()
    PERSON_WANTED = auto()
    QUEUED_TOPIC = auto()
    NO_ANSWER = auto()
    POSSIBLE_TOPIC = auto()
    UNREAD_FILE = auto()
    GROUNDING = auto()
    CHAT_EVIDENCE = auto()
    OUTSIDE_EVIDENCE = auto()
    OUTDATED_PAGE = auto()
    CORRECTED_PASSAGE = auto()
    INCOMPLETE_PAGE = auto()
    MISSED_EVIDENCE = auto()
    OTHER_TICKET = auto()
    STALE_EVIDENCE = auto()
    RISKY_SKILL = auto()
    SPEND_CAP = auto()
    LOW_CONFIDENCE = auto()
    REVIEW_RULE = auto()
    MANUAL_REVIEW = auto()
    SECOND_LOOK = auto()
    OVERHEARD = auto()
    DRY_RUN = auto()

    # Delivery, which checks again just before it posts.
    AUDIENCE = auto()
    THREAD = auto()
    TEAMMATE = auto()
    EVIDENCE = auto()
    SESSION = auto()
    SOURCE = auto()
    PAUSED = auto()
    UNSURE_POST = auto()
    EXPIRED = auto()

    # What happened to the question or its run.
    DELETED = auto()
    SUPERSEDED = auto()
    ANSWERED = auto()
    ERASED = auto()
    FEEDBACK = auto()
    ERROR = auto()

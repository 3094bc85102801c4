from coverage.models.actions import Action, ActionKind, Post
from coverage.models.calendars import Calendar
from coverage.models.chat import Channel, Message, Thread
from coverage.models.citations import Citation
from coverage.models.connections import BlindPeriod, CatchUp, Connection
from coverage.models.erasures import Erasure
from coverage.models.gates import Gate
from coverage.models.memory import Memory
from coverage.models.overheard import Overheard
from coverage.models.people import Alert, ChatAccount, Feedback
from coverage.models.profiles import Mode, Profile, ProfileVersion
from coverage.models.reach import Reach
from coverage.models.reminders import Reminder
from coverage.models.runs import Outcome, Run, RunEvent, WayIn
from coverage.models.schedules import Schedule
from coverage.models.sessions import Pause, Session
from coverage.models.teammates import Handoff, Offer, Teammate
from coverage.models.trials import ModelTrial

__all__ = [
    "Action",
    "ActionKind",
    "Alert",
    "BlindPeriod",
    "Calendar",
    "CatchUp",
    "Channel",
    "ChatAccount",
    "Citation",
    "Connection",
    "Erasure",
    "Feedback",
    "Gate",
    "Handoff",
    "Memory",
    "Message",
    "Mode",
    "ModelTrial",
    "Offer",
    "Outcome",
    "Overheard",
    "Pause",
    "Post",
    "Profile",
    "ProfileVersion",
    "Reach",
    "Reminder",
    "Run",
    "RunEvent",
    "Schedule",
    "Session",
    "Teammate",
    "Thread",
    "WayIn",
]

"""The one way in which the admin writes a date and a time. Django finds this through `FORMAT_MODULE_PATH`."""

DATETIME_FORMAT = "D j M Y H:i T"
DATE_FORMAT = "j M Y"
TIME_FORMAT = "H:i"
FIRST_DAY_OF_WEEK = 1

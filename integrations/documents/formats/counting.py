"""The numbers of a list's items, as letters and Roman numerals too."""

_ROMAN = dict(
    zip((1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1), "m cm d cd c xc l xl x ix v iv i".split(), strict=True)  # noqa: SIM905
)


def numeral(number: int, style: str) -> str:
    """`style` has the name that Word gives it."""
    text = f"{number:02}" if style == "decimalZero" else str(number)
    if 0 < number < 4000 and style.endswith("Letter"):
        text = chr(ord("a") + (number - 1) % 26) * ((number - 1) // 26 + 1)
    elif 0 < number < 4000 and style.endswith("Roman"):
        text = ""
        for value, letters in _ROMAN.items():
            times, number = divmod(number, value)
            text += letters * times
    return text.upper() if style.startswith("upper") else text

"""What an East Asian input method, or a spreadsheet, writes in place of plain digits, signs and spaces."""

import re

# Not NFKC, which would also turn x² into x2.
_PLAIN = {wide: wide - 0xFEE0 for wide in range(ord("！"), ord("～") + 1)}
_PLAIN |= dict(zip(map(ord, "\N{IDEOGRAPHIC SPACE}、【】〔〕"), map(ord, " ,[][]"), strict=True))
_DECIMAL_POINT = re.compile(r"。(?=\d)")


def half_width(text: str) -> str:
    """（１，０。５） is (1,0.5). Each character keeps its place, so that an error can point at it."""
    if text.isascii():
        return text
    text = text.translate(_PLAIN).replace("……", "^ ")  # As the key for ^ gives.
    return _DECIMAL_POINT.sub(".", text).replace("。", " ")


def plainly_spelt(text: str) -> str:
    """In lower case, with ordinary spaces: spreadsheets write “9:30 PM” with a narrow one that does not break."""
    return " ".join(half_width(text).lower().split())

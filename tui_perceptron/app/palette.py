"""The two themes, and the colour of each role in them."""

from functools import cache, lru_cache

from rich.color import Color as RichColor
from rich.segment import Segment
from rich.style import Style
from textual.color import Color
from textual.strip import Strip
from textual.theme import Theme

from ..render.lines import Span, fit

THEMES = {
    "dark": Theme(
        "dark",
        primary="#56B4E9",
        accent="#C9A7FF",
        foreground="#DDE2EC",
        background="#12151C",
        surface="#1B202B",
        panel="#262D3C",
        success="#5FD7A0",
        warning="#F0D05A",
        error="#FF7B86",
        variables={"block-cursor-background": "#3E3852", "block-cursor-foreground": "#DDE2EC"},
    ),
    "light": Theme(
        "light",
        primary="#0064A4",
        accent="#7038C8",
        foreground="#1F2430",
        background="#FCFCFA",
        surface="#F0F1F4",
        panel="#DFE3EB",
        success="#0A7A50",
        warning="#8A6400",
        error="#C4203A",
        dark=False,
        variables={"block-cursor-background": "#DACDEE", "block-cursor-foreground": "#1F2430"},
    ),
}
# After Okabe and Ito's colours for colour-blind readers, deepened for the light theme.
CLASS_COLOURS = {
    "dark": "#56B4E9 #F0A830 #3CC9A0 #E592C3 #EFE663 #F07A45 #9FA8FF #B5C0CC",
    "light": "#0064A4 #B36200 #007A59 #AE4787 #7D7400 #C23F00 #5058C8 #55606C",
}
# Faint tints all round to grey among 256 colours, so there these xterm colours stand in for them.
XTERM_PAPERS = {
    "dark": {"on-region": (17, 235, 23, 233, 53, 237, 18, 234), "for": (22, 22, 28, 28)}
    | {"against": (52, 52, 88, 88), "on-mistake": (52,), "wrong": (88,), "on-cursor": (60,)}
    | {"on-solution": (22,), "on-good": (22,), "on-warning": (237,), "on-bar": (236,)},
    "light": {"on-region": (195, 230, 194, 225, 229, 223, 189, 254), "for": (194, 194, 157, 120)}
    | {"against": (224, 224, 217, 210), "on-mistake": (224,), "wrong": (217,), "on-cursor": (189,)}
    | {"on-solution": (157,), "on-good": (194,), "on-warning": (230,)},
}
_ATTRIBUTES = ("bold", "italic", "underline", "reverse")


@cache
def style(role: str, theme: str, colours: int) -> Style:
    """Later words in a role win. `colours` is how many the terminal shows."""
    colour = colours > 0
    inks, papers = _colours(theme)
    ink, paper, attributes = inks[""], papers[""], {}
    for word in role.split():
        name = word.rstrip("0123456789")
        number = int(word[len(name) :] or 0)
        hue = Color.parse((hues := CLASS_COLOURS[theme].split())[number % len(hues)])
        if word in _ATTRIBUTES:
            attributes[word] = True
        elif name == "class":
            ink = hue
        elif name == "on-region":
            paper = papers[""].blend(hue, 0.11)
        elif name == "trail":
            ink = papers[""].blend(inks[""], 0.2 + 0.08 * number)
        elif name in ("for", "against"):
            paper = papers[""].blend(inks["good" if name == "for" else "bad"], 0.14 * number)
            attributes |= {} if colour else {"underline" if name == "for" else "reverse": True}
        elif word == "soft":
            ink = paper.blend(ink, 0.7)
        elif word in papers:
            paper = papers[word]
            attributes |= {"reverse": True} if word == "wrong" and not colour else {}
        else:
            ink = inks[word]
            attributes |= {"bold": True} if word in ("title", "key", "boundary") else {}
        if colours == 256 and (stand_ins := XTERM_PAPERS[theme].get(name)):
            paper = Color(*RichColor.from_ansi(stand_ins[number % len(stand_ins)]).get_truecolor())
    return Style(color=ink.rich_color, bgcolor=paper.rich_color) + Style.parse(" ".join(attributes))


@cache
def _colours(name: str) -> tuple[dict[str, Color], dict[str, Color]]:
    theme = THEMES[name]
    text, page, primary, accent, good, warning, bad, panel = (
        Color.parse(colour or "")
        for colour in (
            *(theme.foreground, theme.background, theme.primary, theme.accent),
            *(theme.success, theme.warning, theme.error, theme.panel),
        )
    )
    inks = {
        **dict.fromkeys(("", "title", "boundary"), text),
        **dict.fromkeys(("heading", "axis"), page.blend(text, 0.82)),
        **dict.fromkeys(("accent", "key"), accent),
        **dict.fromkeys(("good", "variant"), good),
        "muted": page.blend(text, 0.64),
        "faint": page.blend(text, 0.36),
        "frame": page.blend(text, 0.3),
        "bar": page.blend(primary, 0.8),
        "warning": warning,
        "bad": bad,
    }
    papers = {
        "": page,
        "on-bar": panel,
        "on-stripe": page.blend(text, 0.055),
        "on-cursor": page.blend(accent, 0.24),
        "on-mistake": page.blend(bad, 0.11),
        "on-solution": page.blend(good, 0.24),
        "on-good": page.blend(good, 0.14),
        "on-warning": page.blend(warning, 0.14),
        "wrong": page.blend(bad, 0.4 if theme.dark else 0.3),
    }
    return inks, papers


@lru_cache(2048)
def strip(line: tuple[Span, ...], width: int, theme: str, colours: int) -> Strip:
    spans = fit(line, width)
    return Strip(
        [Segment(text, style(role, theme, colours)) for text, role in spans if text], width
    )

"""`toneasr restyle`: any text in the styles that `decode` offers."""

import logging
from typing import Annotated

from typer import Argument, Option

from asr.cli.lines import lines_of
from asr.cli.options import EncodingOption, LanguageOption
from lexicons.language import get_language
from lexicons.writing import style_of

logger = logging.getLogger(__name__)


def restyle(
    text: Annotated[
        list[str] | None, Argument(metavar="[TEXT]", help="[default: lines on stdin]")
    ] = None,
    digits: Annotated[bool, Option("--digits", help="Write 三十五 as 35.")] = False,
    traditional: Annotated[bool, Option("--traditional", help="Write 头发 as 頭髮.")] = False,
    lang: LanguageOption = "zh",
    encoding: EncodingOption = None,
) -> None:
    """Write a text's numbers in digits, or its characters in traditional forms."""
    wanted = {"digits": digits, "traditional": traditional}
    styles = [style_of(get_language(lang), name) for name, chosen in wanted.items() if chosen]
    if not styles:
        logger.warning("nothing changes without --digits or --traditional")
    for line in lines_of(text, encoding):
        words = [line.text]
        for style in styles:
            words = style(words)
        print(*words, flush=True)

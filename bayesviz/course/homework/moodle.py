"""A bank as Moodle XML. Each variant is one "embedded answers (Cloze)" question."""

import re
from html import escape
from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from bayesviz.course.homework.bank import Bank, ChoiceBlank, NumberBlank, Variant, decimal
from bayesviz.text.markup import reader


def _mathjax(tex: str, options: dict[str, Any]) -> str:
    opening, closing = (r"\[", r"\]") if options["display_mode"] else (r"\(", r"\)")
    return opening + escape(tex, quote=False) + closing


_MARKDOWN = reader(_mathjax)


def write(bank: Bank) -> bytes:
    """The file to import into a course's question bank."""
    quiz = Element("quiz")
    for category in bank.categories:
        # A slash separates the levels of a category's path, unless it is doubled.
        path = "/".join(escape(t, False).replace("/", "//") for t in (bank.title, category.title))
        _add_text(SubElement(quiz, "question", type="category"), "category", f"$course$/top/{path}")
        for place, variant in enumerate(category.variants, 1):
            question = SubElement(quiz, "question", type="cloze")
            _add_text(question, "name", escape(f"{category.title} {place:03}", False))
            _add_text(question, "questiontext", _question(variant), format="html")
            solution = _MARKDOWN.render(variant.solution)
            _add_text(question, "generalfeedback", solution, format="html")
            SubElement(question, "penalty").text = "0.3333333"
            for hint in variant.hints:
                _add_text(question, "hint", _MARKDOWN.render(hint), format="html")
    indent(quiz)
    return tostring(quiz, "UTF-8", xml_declaration=True)


def _add_text(parent: Element, tag: str, text: str, **attributes: str) -> None:
    SubElement(SubElement(parent, tag, attributes), "text").text = text


def _question(variant: Variant) -> str:
    def inert(html: str) -> str:
        """A brace in a lecture's own words mustn't open a blank."""
        return re.sub(r"\{(?=\d*:|#)", "&#123;", html)

    parts = [inert(_MARKDOWN.render(variant.statement))]
    for blank in variant.blanks:
        box = _choice(blank) if isinstance(blank, ChoiceBlank) else _number(blank)
        parts.append(f"<p>{inert(_MARKDOWN.renderInline(blank.prompt))}</p>\n<div>{box}</div>\n")
    return "".join(parts)


def _in_blank(markdown: str) -> str:
    """Moodle splits a blank at its signs, then decodes entities, then drops a \\ before } or #."""
    html = re.sub(r"\\(?=[}#])", r"\\\\", _MARKDOWN.renderInline(markdown))
    return re.sub(r"[&~#{}\\=%]", lambda sign: f"&#{ord(sign[0])};", html)


def _choice(blank: ChoiceBlank) -> str:
    options = [_in_blank(option) for option in blank.options]
    options[blank.answer] = f"={options[blank.answer]}"
    return "{1:MULTICHOICE_V:" + "~".join(options) + "}"


def _number(blank: NumberBlank) -> str:
    """Moodle takes the first answer that matches, so slips inside the right range come first."""
    inside, outside = list[str](), list[str]()
    for slip in blank.slips:
        answer = f"%0%{decimal(slip.value)}:{decimal(slip.margin)}#{_in_blank(slip.feedback)}"
        (inside if abs(slip.value - blank.answer) <= blank.margin else outside).append(answer)
    right = f"={decimal(blank.answer)}:{decimal(blank.margin)}"
    return "{1:NUMERICAL:" + "~".join([*inside, right, *outside]) + "}"

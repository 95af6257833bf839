"""A bank as one HTML file to print: a worksheet for each variant, and then their keys."""

from html import escape

from bayesviz.course.homework.bank import Bank, ChoiceBlank, Variant
from bayesviz.text.markup import line, paragraphs

STYLE = """
body { font: 11pt/1.4 Georgia, serif; max-width: 44em; margin: 1em auto; padding: 0 1em }
section + section { break-before: page; margin-top: 4em }
article { break-inside: avoid }
h1 { font-size: 1.4em } h2 { font-size: 1.1em }
ol > li { margin-bottom: 1em }
.blank { display: inline-block; width: 9em; height: 1.6em; border-bottom: 1px solid }
.option { display: block }
table { border-collapse: collapse } td, th { border: 1px solid #999; padding: 0.1em 0.6em }
"""


def write(bank: Bank) -> bytes:
    """Every worksheet and every key starts a new page."""
    title, sheets, keys = escape(bank.title), [], []
    for place in range(max(len(category.variants) for category in bank.categories)):
        questions, answers = "", ""
        for number, category in enumerate(bank.categories, 1):
            # A question with fewer variants than the others repeats them.
            variant = category.variants[place % len(category.variants)]
            heading = f"<h2>{number}. {escape(category.title)}</h2>"
            questions += f"<article>{heading}{_question(variant)}</article>\n"
            answers += f"<article>{heading}{paragraphs(variant.solution)}</article>\n"
        name = '<p>Name: <span class="blank"></span></p>'
        sheets.append(
            f"<section><h1>{title}: worksheet {place + 1}</h1>{name}{questions}</section>"
        )
        keys.append(f"<section><h1>{title}: key to worksheet {place + 1}</h1>{answers}</section>")
    head = f'<meta charset="utf-8"><title>{title}</title><style>{STYLE}</style>'
    body = "\n".join(sheets + keys)
    return (
        f'<!doctype html>\n<html lang="en"><head>{head}</head><body>{body}</body></html>'.encode()
    )


def _question(variant: Variant) -> str:
    items = ""
    for blank in variant.blanks:
        box = '<span class="blank"></span>'
        if isinstance(blank, ChoiceBlank):
            box = "".join(f'<span class="option">☐ {line(text)}</span>' for text in blank.options)
        items += f"<li>{line(blank.prompt)} {box}</li>"
    return f'{paragraphs(variant.statement)}<ol type="a">{items}</ol>'

"""A bank as the QTI 1.2 package that Canvas imports.

A Canvas question has one blank, so each blank of a category becomes a group that deals one variant.
"""

import io
import zipfile
from hashlib import sha256
from html import escape
from typing import Any
from urllib.parse import quote
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from bayesviz.course.homework.bank import Bank, ChoiceBlank, NumberBlank, Variant, decimal
from bayesviz.text.markup import reader
from bayesviz.text.numbers import number

RESPONSE = "response1"


def _equation(tex: str, _options: dict[str, Any]) -> str:
    """An equation as Canvas's own editor stores it. Canvas draws it."""
    source, shown = quote(tex, safe=""), escape(tex)
    return (
        f'<img class="equation_image" src="/equation_images/{source}?scale=1" title="{shown}" '
        f'alt="LaTeX: {shown}" data-equation-content="{shown}">'
    )


_MARKDOWN = reader(_equation)


def write(bank: Bank) -> bytes:
    """The zip file, which imports as one quiz."""
    # Canvas replaces whatever it imported before under the same identifier.
    name = "bayesviz_" + sha256(repr(bank).encode()).hexdigest()[:16]
    root = Element("questestinterop", xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2")
    assessment = _add(root, "assessment", ident=name, title=bank.title)
    section = _add(assessment, "section", ident="root_section")
    for c, category in enumerate(bank.categories):
        count = len(category.variants[0].blanks)
        for b in range(count):
            title = f"{category.title}, part {b + 1}" if count > 1 else category.title
            group = _add(section, "section", ident=f"{name}_{c}_{b}", title=title)
            selection = _add(group, "selection_ordering/selection")
            _add(selection, "selection_number", "1")
            _add(selection, "selection_extension/points_per_item", "1")
            for v, variant in enumerate(category.variants):
                item = _add(group, "item", ident=f"{name}_{c}_{b}_{v}", title=title)
                _fill_item(item, variant, variant.blanks[b])

    manifest = Element("manifest", identifier=f"{name}_manifest")
    manifest.set("xmlns", "http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1")
    metadata = _add(manifest, "metadata")
    _add(metadata, "schema", "IMS Content")
    _add(metadata, "schemaversion", "1.1.3")
    _add(manifest, "organizations")
    resource = _add(manifest, "resources/resource", identifier=name, type="imsqti_xmlv1p2")
    _add(resource, "file", href=f"{name}/{name}.xml")

    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as package:
        for path, document in ("imsmanifest.xml", manifest), (f"{name}/{name}.xml", root):
            indent(document)
            xml = tostring(document, "UTF-8", xml_declaration=True)
            package.writestr(zipfile.ZipInfo(path), xml, zipfile.ZIP_DEFLATED)
    return file.getvalue()


def _add(parent: Element, path: str, text: str | None = None, **attributes: str) -> Element:
    """Add nested elements. The innermost takes the text and the attributes."""
    for tag in path.split("/"):
        parent = SubElement(parent, tag)
    parent.text = text
    parent.attrib.update(attributes)
    return parent


def _add_html(parent: Element, markdown: str) -> None:
    _add(parent, "material/mattext", _MARKDOWN.render(markdown), texttype="text/html")


def _fill_item(item: Element, variant: Variant, blank: NumberBlank | ChoiceBlank) -> None:
    ident = item.attrib["ident"]
    kind = "multiple_choice_question" if isinstance(blank, ChoiceBlank) else "numerical_question"
    metadata = _add(item, "itemmetadata/qtimetadata")
    for label, entry in ("question_type", kind), ("points_possible", "1"):
        field = _add(metadata, "qtimetadatafield")
        _add(field, "fieldlabel", label)
        _add(field, "fieldentry", entry)

    presentation = _add(item, "presentation")
    _add_html(presentation, f"{variant.statement}\n\n{blank.prompt}")
    marking = _add(item, "resprocessing")
    score = {"varname": "SCORE", "vartype": "Decimal", "minvalue": "0", "maxvalue": "100"}
    _add(marking, "outcomes/decvar", **score)
    _add_feedback(item, marking, "general_fb", variant.solution)
    right = _add(marking, "respcondition", **{"continue": "No"})
    condition = _add(right, "conditionvar")
    _add(right, "setvar", "100", action="Set", varname="SCORE")

    if isinstance(blank, ChoiceBlank):
        response = _add(presentation, "response_lid", ident=RESPONSE, rcardinality="Single")
        choices = _add(response, "render_choice")
        for place, option in enumerate(blank.options):
            _add_html(_add(choices, "response_label", ident=f"{ident}_{place}"), option)
        _add(condition, "varequal", f"{ident}_{blank.answer}", respident=RESPONSE)
        return
    response = _add(presentation, "response_str", ident=RESPONSE, rcardinality="Single")
    _add(_add(response, "render_fib", fibtype="Decimal"), "response_label", ident="answer1")
    either = _add(condition, "or")
    _add(either, "varequal", decimal(blank.answer), respident=RESPONSE)
    within = _add(either, "and")
    _add(within, "vargte", decimal(blank.answer - blank.margin), respident=RESPONSE)
    _add(within, "varlte", decimal(blank.answer + blank.margin), respident=RESPONSE)
    # Canvas gives full marks to every range that it imports, so a slip can't have its own.
    slips = [
        f"- If you got {number(slip.value)}: {slip.feedback}"
        for slip in blank.slips
        if abs(slip.value - blank.answer) > blank.margin
    ]
    if slips:
        _add_feedback(item, marking, "general_incorrect_fb", "\n".join(slips))


def _add_feedback(item: Element, marking: Element, ident: str, markdown: str) -> None:
    """Feedback for every response that reaches this point of the marking."""
    rule = _add(marking, "respcondition", **{"continue": "Yes"})
    _add(rule, "conditionvar/other")
    _add(rule, "displayfeedback", feedbacktype="Response", linkrefid=ident)
    _add_html(_add(_add(item, "itemfeedback", ident=ident), "flow_mat"), markdown)

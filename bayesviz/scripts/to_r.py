"""Translating the scripts' small part of Python into R, with its comments and line breaks."""

import ast
from collections.abc import Sequence

# NumPy's and SciPy's names that differ in R. Others keep their last word.
NAMES = {
    "append": "c", "betaln": "lbeta", "dict": "list", "expit": "plogis", "gammaln": "lgamma",
    "concatenate": "unlist", "inf": "Inf", "isnan": "is.na", "len": "NROW", "maximum": "pmax",
    "minimum": "pmin", "nan": "NaN", "range": "arange", "ravel": "c",
}  # fmt: skip
# Each operator's spelling, and how tightly it binds in R.
OPERATORS: dict[type, tuple[str, int]] = {
    ast.Eq: (" == ", 1), ast.NotEq: (" != ", 1), ast.Lt: (" < ", 1), ast.LtE: (" <= ", 1),
    ast.Gt: (" > ", 1), ast.GtE: (" >= ", 1), ast.Add: (" + ", 2), ast.Sub: (" - ", 2),
    ast.Mult: (" * ", 3), ast.Div: (" / ", 3), ast.Mod: (" %% ", 4), ast.FloorDiv: (" %/% ", 4),
    ast.Pow: ("^", 6),
}  # fmt: skip
NEGATION, ATOM = 5, 7


def to_r(source: str) -> str:
    return "\n".join(_Translator(source).block(ast.parse(source).body, ""))


def _quoted(text: str) -> str:
    """An ASCII literal, which means the same in any locale."""
    escaped = (
        f"\\{c}" if c in '\\"' else c if " " <= c <= "~" else f"\\U{{{ord(c):x}}}" for c in text
    )
    return f'"{"".join(escaped)}"'


class _Translator:
    def __init__(self, source: str) -> None:
        self.lines = source.split("\n")

    def block(self, statements: Sequence[ast.stmt], indent: str) -> list[str]:
        lines = []
        for node in statements:
            start = node.lineno - 1
            while start and self.lines[start - 1].strip()[:1] in ("", "#"):
                start -= 1
            above = (line.strip() for line in self.lines[start : node.lineno - 1])
            lines += [line and indent + line for line in above]
            lines += [indent + line for line in "\n".join(self.statement(node)).split("\n")]
        return lines

    def statement(self, node: ast.stmt) -> list[str]:
        def braced(head: str, body: Sequence[ast.stmt]) -> list[str]:
            return [f"{head} {{", *self.block(body, "  "), "}"]

        match node:
            case ast.FunctionDef(name=name, args=arguments, body=body):
                return braced(f"{name} <- {self.signature(arguments)}", body)
            case ast.Assign(targets=[ast.Name(id=name)], value=value):
                return [f"{name} <- {self.text(value)}"]
            case ast.Return(value=ast.expr() as value):
                return [f"return({self.text(value)})"]
            case ast.Expr(value=value):
                return [self.text(value)]
            case ast.If(test=test, body=body, orelse=otherwise):
                lines = braced(f"if ({self.text(test)})", body)
                return [*lines[:-1], *braced("} else", otherwise)] if otherwise else lines
            case ast.While(test=test, body=body):
                return braced(f"while ({self.text(test)})", body)
            case ast.For(target=ast.Name(id=name), iter=values, body=body):
                return braced(f"for ({name} in {self.text(values)})", body)
        raise NotImplementedError(f"No R for: {ast.unparse(node)}")

    def signature(self, arguments: ast.arguments) -> str:
        defaults = [f" = {self.text(value)}" for value in arguments.defaults]
        defaults = [""] * (len(arguments.args) - len(defaults)) + defaults
        pairs = zip(arguments.args, defaults, strict=True)
        return f"function({', '.join(name.arg + default for name, default in pairs)})"

    def text(self, node: ast.expr, needed: int = 0) -> str:
        text, binding = self.expression(node)
        return f"({text})" if binding < needed else text

    def expression(self, node: ast.expr) -> tuple[str, int]:
        match node:
            case ast.Compare(left=left, ops=[ast.Is()], comparators=[ast.Constant(value=None)]):
                return f"is.null({self.text(left)})", ATOM
            case (
                ast.BinOp(left=left, op=op, right=right)
                | ast.Compare(left=left, ops=[op], comparators=[right])
            ) if type(op) in OPERATORS:
                sign, binding = OPERATORS[type(op)]
                first = self.text(left, binding + isinstance(op, ast.Pow | ast.cmpop))
                return first + sign + self.text(right, binding + 1), binding
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                return f"-{self.text(operand, NEGATION)}", NEGATION
            case ast.IfExp(test=test, body=body, orelse=otherwise):
                return f"if ({self.text(test)}) {self.text(body, 1)} else {self.text(otherwise)}", 0
            case ast.Lambda(args=arguments, body=body):
                return f"{self.signature(arguments)} {self.text(body)}", 0
        return self.atom(node), ATOM

    def atom(self, node: ast.expr) -> str:
        match node:
            case ast.Constant(value=str() as text):
                return _quoted(text)
            case ast.Constant(value=bool() | None as value):
                return {True: "TRUE", False: "FALSE", None: "NULL"}[value]
            case ast.Constant(value=value):
                return repr(value)
            case ast.Name(id=name) | ast.Attribute(value=ast.Name(id="np" | "special"), attr=name):
                return NAMES.get(name, name)
            case (
                ast.Attribute(value=owner, attr=name)
                | ast.Subscript(value=owner, slice=ast.Constant(value=str() as name))
            ):
                return f"{self.text(owner, ATOM)}${name}"
            case ast.Subscript(value=owner, slice=ast.Tuple(elts=places)):
                return f"{self.text(owner, ATOM)}[{', '.join(map(self.place, places))}]"
            case ast.Subscript(value=owner, slice=place):
                return f"{self.text(owner, ATOM)}[[{self.place(place)}]]"
            case ast.Call(func=ast.Attribute(attr="array"), args=[ast.List() as values]):
                return self.array(values)
            case ast.Call(func=ast.Attribute(attr="array"), args=[ast.ListComp() as values]):
                return f"unlist({self.text(values)})"
            case ast.Call(func=function, args=arguments, keywords=keywords):
                texts = [*map(self.text, arguments)]
                texts += [f"{word.arg} = {self.text(word.value)}" for word in keywords]
                return self.text(function, ATOM) + self.listed(node, [*arguments, *keywords], texts)
            case ast.Dict(keys=keys, values=items):
                fields = [key for key in keys if isinstance(key, ast.Constant)]
                pairs = zip(fields, items, strict=True)
                texts = [f"{key.value!s} = {self.text(item)}" for key, item in pairs]
                return "list" + self.listed(node, items, texts)
            case ast.List(elts=items):
                return "list" + self.listed(node, items, [*map(self.text, items)])
            case ast.ListComp(elt=item, generators=[ast.comprehension(ifs=[]) as loop]):
                name, source = self.text(loop.target), self.text(loop.iter)
                return f"lapply({source}, function({name}) {self.text(item)})"
        raise NotImplementedError(f"No R for: {ast.unparse(node)}")

    def place(self, node: ast.expr) -> str:
        """R counts from one."""
        if isinstance(node, ast.Constant) and isinstance(node.value, int):
            return str(node.value + 1)
        return f"{self.text(node, 2)} + 1"

    def array(self, node: ast.List) -> str:
        rows = [self.array(item) for item in node.elts if isinstance(item, ast.List)]
        texts = rows or [*map(self.text, node.elts)]
        return ("rbind" if rows else "c") + self.listed(node, node.elts, texts)

    def listed(
        self, whole: ast.expr, items: Sequence[ast.expr | ast.keyword], texts: Sequence[str]
    ) -> str:
        """Items in brackets, broken where the source breaks them."""
        line, pieces = whole.lineno, list[str]()
        broken = bool(items) and items[0].lineno > line
        for item, text in zip(items, texts, strict=True):
            pieces.append(("\n" if item.lineno > line else " " * bool(pieces)) + text)
            line = item.end_lineno or line
        inner = ",".join(pieces)
        return "(" + (inner.replace("\n", "\n  ") + "\n" if broken else inner) + ")"

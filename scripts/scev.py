"""Reads and evaluates expressions in the notation of LLVM's ScalarEvolution."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import reduce

NAME = r'[%@](?:"[^"]*"|[-\w.$]+)'
FLAGS = re.compile(r"<(?:nuw|nsw|nw)>")
TOKEN = re.compile(rf"\s*({NAME}|-?\d+|,\+,|/u|ptr addrspace\(\d+\)|\w+|\S)")
CASTS = ("zext", "sext", "trunc", "ptrtoint", "ptrtoaddr")
WORDS = {"true": -1, "false": 0, "null": 0}


class Unreadable(Exception):
    """An expression that this module does not understand, such as a constant expression."""


@dataclass(frozen=True)
class Expr:
    """`op` is an operator, a cast, `constant`, `symbol` or `addrec`."""

    op: str
    operands: tuple[Expr, ...] = ()
    name: str = ""
    value: int = 0
    width: int | None = None
    operand_width: int | None = None

    def walk(self) -> Iterator[Expr]:
        yield self
        for operand in self.operands:
            yield from operand.walk()


def parse(text: str) -> Expr:
    tokens: list[str] = TOKEN.findall(FLAGS.sub("", text))[::-1]

    def take(expected: str | None = None) -> str:
        if not tokens or expected not in (None, tokens[-1]):
            raise Unreadable(text)
        return tokens.pop()

    def type_width() -> int | None:
        word = take()
        return int(word[1:]) if re.fullmatch(r"i\d+", word) else None

    def expr() -> Expr:
        token = take()
        if token == "{":
            operands = [expr()]
            while take() == ",+,":
                operands.append(expr())
            _, loop, _ = take("<"), take(), take(">")
            return Expr("addrec", tuple(operands), name=loop)
        if token == "(" and tokens and tokens[-1] in CASTS:
            op, source, operand = take(), type_width(), expr()
            _, target, _ = take("to"), type_width(), take(")")
            return Expr(op, (operand,), width=target, operand_width=source)
        if token == "(":
            op, operands = "", [expr()]
            while (token := take()) != ")":
                op = token.removesuffix("_seq")
                operands.append(expr())
            return Expr(op, tuple(operands))
        if re.fullmatch(r"i\d+", token):
            return Expr("constant", value=expr().value, width=int(token[1:]))
        if token in WORDS or re.fullmatch(r"-?\d+", token):
            return Expr("constant", value=WORDS[token] if token in WORDS else int(token))
        if re.fullmatch(rf"{NAME}|undef|poison|vscale", token):
            return Expr("symbol", name=token)
        raise Unreadable(text)

    result = expr()
    if tokens:
        raise Unreadable(text)
    return result


def signed(bits: int, width: int) -> int:
    return bits - (bits >> (width - 1) << width)


def width_of(expr: Expr, widths: dict[str, int]) -> int | None:
    """The width that a cast, a typed constant or a known symbol gives an expression."""
    if expr.op == "symbol":
        return widths.get(expr.name)
    return expr.width or next(filter(None, (width_of(it, widths) for it in expr.operands)), None)


def evaluate(
    expr: Expr, width: int, symbol: Callable[[str, int], int], iteration: Callable[[str], int]
) -> int:
    """An expression's bits, given those of each symbol and the iteration of each loop."""
    inner = expr.operand_width or width
    values = [evaluate(operand, inner, symbol, iteration) for operand in expr.operands]
    match expr.op:
        case "constant":
            result = expr.value
        case "symbol":
            result = symbol(expr.name, width)
        case "addrec":
            trips = iteration(expr.name)
            result = sum(value * math.comb(trips, order) for order, value in enumerate(values))
        case "sext":
            result = signed(values[0], inner)
        case cast if cast in CASTS:
            result = values[0]
        case "+":
            result = sum(values)
        case "*":
            result = math.prod(values)
        case "/u":
            result = values[0] // max(values[1], 1)
        case "digits":
            result = sum(values[1] ** power <= values[0] for power in range(width))
        case "umax" | "umin":
            result = reduce(max if expr.op == "umax" else min, values)
        case "smax" | "smin":
            numbers = [signed(value, width) for value in values]
            result = max(numbers) if expr.op == "smax" else min(numbers)
        case other:
            raise Unreadable(other)
    return result % (1 << width)

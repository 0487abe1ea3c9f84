"""Lowers Python expressions."""

from typing import Literal

from tree_sitter import Node

from shipworthy.resolve import ir
from shipworthy.resolve.escapes import unescape
from shipworthy.resolve.lowering import Lowering, Once, parts_of
from shipworthy.resolve.values import UNKNOWN


class PythonExpressions(Lowering):
    on_identifier = Lowering.name
    on_integer = on_float = Lowering.number
    on_parenthesized_expression = on_await = on_type = on_as_pattern_target = Lowering.first
    on_binary_operator = on_boolean_operator = Lowering.infix

    def on_true(self, node: Node) -> ir.Code:
        return ir.Constant(node, {"true": True, "false": False, "none": None}[node.type])

    on_false = on_none = on_true

    def on_ellipsis(self, node: Node) -> ir.Code:
        return ir.Name(node, "Ellipsis")

    def on_string(self, node: Node) -> ir.Code:
        return self._joined(node, self._string_parts(node))

    def on_concatenated_string(self, node: Node) -> ir.Code:
        return self._joined(node, [part for string in parts_of(node) for part in self._string_parts(string)])

    def _joined(self, node: Node, parts: list[ir.Code]) -> ir.Code:
        texts = [part.value for part in parts if isinstance(part, ir.Constant) and isinstance(part.value, str)]
        return self.literal(node, "".join(texts)) if len(texts) == len(parts) else ir.Template(node, parts)

    def _string_parts(self, node: Node) -> list[ir.Code]:
        children = node.named_children
        prefix = self.text(children[0]).lower()
        parts: list[ir.Code] = []
        for child in children[1:-1]:
            if child.type == "interpolation":
                formatted = len(parts_of(child)) > 1 or self.text(child).endswith("=}")
                value = self.field(child, "expression")
                how = self.literal(
                    child, self.field_text(child, "type_conversion") + self.field_text(child, "format_specifier")
                )
                parts.append(ir.Operation(child, "format", [value, how]) if formatted else value)
            else:
                text = self.text(child)
                text = text.replace("{{", "{").replace("}}", "}") if "f" in prefix else text
                parts.append(ir.Constant(child, text if "r" in prefix else unescape(text)))
        return parts

    def on_attribute(self, node: Node) -> ir.Code:
        return ir.Attribute(node, self.field(node, "object"), self.field_text(node, "attribute"))

    def on_member_type(self, node: Node) -> ir.Code:
        owner, name = parts_of(node)
        return ir.Attribute(node, self.lower(owner), self.text(name))

    def on_dotted_name(self, node: Node) -> ir.Code:
        first, *rest = parts_of(node)
        code = self.name(first)
        for name in rest:
            code = ir.Attribute(node, code, self.text(name))
        return code

    def on_subscript(self, node: Node) -> ir.Code:
        owner, keys = self.field(node, "value"), node.children_by_field_name("subscript")
        if keys[0].type == "slice":
            bounds: list[ir.Code] = [ir.Constant(node, None)] * 3
            position = 0
            for child in keys[0].children:
                if child.type == ":":
                    position += 1
                elif not child.is_extra:
                    bounds[position] = self.lower(child)
            return ir.Operation(node, "slice", [owner, *bounds])
        return self._subscripted(node, owner, keys)

    def on_generic_type(self, node: Node) -> ir.Code:
        owner, arguments = parts_of(node)
        return self._subscripted(node, self.lower(owner), parts_of(arguments))

    def _subscripted(self, node: Node, owner: ir.Code, keys: list[Node]) -> ir.Code:
        lowered = self.all(keys)
        single = len(lowered) == 1 and not isinstance(lowered[0], ir.Spread)
        return ir.Index(node, owner, lowered[0] if single else ir.Sequence(node, lowered, "tuple"))

    def on_union_type(self, node: Node) -> ir.Code:
        return ir.Operation(node, "|", self.all(parts_of(node)))

    def on_call(self, node: Node) -> ir.Code:
        callee, arguments = self.field(node, "function"), node.child_by_field_name("arguments")
        if isinstance(callee, ir.Name) and callee.name == "super":
            return callee
        is_list = arguments is None or arguments.type == "argument_list"
        return ir.Call(node, callee, self.all(parts_of(arguments)) if is_list else [self.field(node, "arguments")])

    def on_keyword_argument(self, node: Node) -> ir.Code:
        return ir.Keyword(node, self.field_text(node, "name"), self.field(node, "value"))

    def on_dictionary_splat(self, node: Node) -> ir.Code:
        return ir.Keyword(node, None, self.first(node))

    def on_list_splat(self, node: Node) -> ir.Code:
        return ir.Spread(node, self.first(node))

    on_list_splat_pattern = on_splat_type = on_list_splat

    def on_list(self, node: Node) -> ir.Code:
        kind: Literal["list", "set", "tuple"] = (
            "list" if node.type == "list" else "set" if node.type == "set" else "tuple"
        )
        return ir.Sequence(node, self.all(node.named_children), kind)

    on_set = on_tuple = on_expression_list = on_pattern_list = on_tuple_pattern = on_list_pattern = on_list

    def on_dictionary(self, node: Node) -> ir.Code:
        members = [
            ir.Spread(m.node, m.value) if isinstance(m, ir.Keyword) else m for m in self.all(node.named_children)
        ]
        return ir.Object(node, members, mapping=True)

    def on_pair(self, node: Node) -> ir.Code:
        return ir.Pair(node, self.field(node, "key"), self.field(node, "value"))

    def on_list_comprehension(self, node: Node) -> ir.Code:
        item, *clauses = parts_of(node)
        value = self.lower(item)
        body: ir.Code = ir.Yield(
            item, ir.Sequence(item, [value.key, value.value], "tuple") if isinstance(value, ir.Pair) else value
        )
        for clause in reversed(clauses):
            if clause.type == "if_clause":
                body = ir.If(clause, self.first(clause), body)
            else:
                body = ir.ForEach(clause, self.field(clause, "left"), self.field(clause, "right"), body)
        gather = {"dictionary_comprehension": "dict", "set_comprehension": "set"}.get(node.type)
        collected = ir.Collect(node, body)
        return ir.Operation(node, gather, [collected]) if gather else collected

    on_generator_expression = on_set_comprehension = on_dictionary_comprehension = on_list_comprehension

    def on_not_operator(self, node: Node) -> ir.Code:
        return self.prefix(node, "!", self.field(node, "argument"))

    def on_unary_operator(self, node: Node) -> ir.Code:
        return self.prefix(node, self.field_text(node, "operator"), self.field(node, "argument"))

    def on_comparison_operator(self, node: Node) -> ir.Code:
        operands, symbols = self.all(parts_of(node)), node.children_by_field_name("operators")
        if len(operands) != 2:
            return ir.Constant(node, UNKNOWN)
        return self.binary(node, " ".join(" ".join(map(self.text, symbols)).split()), *operands)

    def on_conditional_expression(self, node: Node) -> ir.Code:
        then, condition, otherwise = self.all(node.named_children)
        return ir.Choice(node, condition, then, otherwise)

    def on_named_expression(self, node: Node) -> ir.Code:
        return ir.Assign(node, self.field(node, "name"), self.field(node, "value"), "block")

    def on_yield(self, node: Node) -> ir.Code:
        value = self.first(node) if parts_of(node) else ir.Constant(node, None)
        return ir.Yield(node, ir.Spread(node, value) if any(part.type == "from" for part in node.children) else value)

    def on_lambda(self, node: Node) -> ir.Code:
        def body() -> list[ir.Code]:
            return [ir.Return(node, self.field(node, "body"))]

        return ir.Function(node, self.literal(node, "<lambda>"), Once(lambda: self.parameters(node)), Once(body))

    def parameters(self, function: Node) -> list[ir.Parameter]:
        found: list[ir.Parameter] = []
        by_keyword = False
        for node in parts_of(function.child_by_field_name("parameters")):
            if node.type.endswith("separator") or node.is_error:
                by_keyword = by_keyword or node.type == "keyword_separator"
                continue
            written = self.text(node.named_children[0] if node.type.endswith("parameter") else node)
            name = written.lstrip("* ")
            kind: Literal["plain", "keyword", "rest", "keywords"] = "keyword" if by_keyword else "plain"
            if written != name:
                kind, by_keyword = "keywords" if written.startswith("**") else "rest", True
            default, annotation = self.optional(node, "value"), self.optional(node, "type")
            found.append(ir.Parameter(node, name, ir.Name(node, name), default, annotation, kind))
        return found

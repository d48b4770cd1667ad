"""One tile of a matrix product, with its sums held in vector registers.

The compiler does not find this form in plain loops, so it is spelt out. It is about as fast as
oneDNN and ONNX Runtime, and gives the same integers on every processor.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from aligner.scorers.bert.int8.instructions import CHOSEN

_VECTORS = 2
# The sums fill three quarters of the registers, and leave the rest to the factors.
ROWS = CHOSEN.registers * 3 // 4 // _VECTORS
COLUMNS = CHOSEN.lanes * _VECTORS


def _multiply_tile(
    typing_context: Any, left: Any, right: Any, out: Any, row: Any, column: Any, steps: Any
) -> Any:
    """`out = left[row : row + ROWS, :steps] @ right[:steps, column : column + COLUMNS]`

    An element is a float32, or an int32 that packs several neighbours along the sum. The rows of
    `right` and `out` are contiguous. No bounds are checked.
    """
    return types.void(left, right, out, types.intp, types.intp, types.intp), _generate


multiply_tile: Any = intrinsic(_multiply_tile)


def _generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    element = context.get_data_type(signature.args[0].dtype)
    vector = ir.VectorType(element, CHOSEN.lanes)
    row, column, steps = arguments[3:]

    def number(value: int) -> Any:
        return context.get_constant(types.intp, value)

    def at(matrix: int, i: Any, j: Any) -> Any:
        kind = signature.args[matrix]
        array = context.make_array(kind)(context, builder, arguments[matrix])
        return cgutils.get_item_pointer(context, builder, kind, array, [i, j])

    def vector_at(matrix: int, i: Any, j: Any) -> Any:
        return builder.bitcast(at(matrix, i, j), vector.as_pointer())

    starts = range(0, COLUMNS, CHOSEN.lanes)
    sums = [[cgutils.alloca_once_value(builder, vector(None)) for _ in starts] for _ in range(ROWS)]
    add_product = _add_integers if isinstance(element, ir.IntType) else _add_floats
    with cgutils.for_range(builder, steps) as step:
        rights = [
            builder.load(vector_at(1, step.index, builder.add(column, number(j))), align=4)
            for j in starts
        ]
        for i, totals in enumerate(sums):
            value = builder.load(at(0, builder.add(row, number(i)), step.index))
            first = builder.insert_element(vector(None), value, number(0))
            left = _pick(builder, first, [0] * CHOSEN.lanes)
            for total, right in zip(totals, rights, strict=True):
                builder.store(add_product(builder, builder.load(total), left, right), total)
        body = builder.block
    body.terminator.set_metadata("llvm.loop", _not_unrolled(builder.module))
    for i, totals in enumerate(sums):
        for j, total in zip(starts, totals, strict=True):
            builder.store(builder.load(total), vector_at(2, number(i), number(j)), align=4)


def _not_unrolled(module: Any) -> Any:
    """Unrolled, the loop would want more registers than there are."""
    hint = module.add_metadata([ir.MetaDataString(module, "llvm.loop.unroll.disable")])
    loop = module.add_metadata([hint, hint])
    loop.operands = loop, hint
    return loop


def _add_floats(builder: Any, total: Any, left: Any, right: Any) -> Any:
    return builder.fadd(total, builder.fmul(left, right, flags=["fast"]), flags=["fast"])


def _add_integers(builder: Any, total: Any, left: Any, right: Any) -> Any:
    if CHOSEN.dot:
        as_bytes = ir.VectorType(ir.IntType(8), 4 * CHOSEN.lanes)
        kind = ir.FunctionType(total.type, [total.type, as_bytes, as_bytes])
        dot = cgutils.get_or_insert_function(builder.module, kind, CHOSEN.dot)
        return builder.call(dot, [total, *(builder.bitcast(v, as_bytes) for v in (right, left))])
    count = 2 * CHOSEN.lanes
    halves, wide = (ir.VectorType(ir.IntType(bits), count) for bits in (16, 32))
    products = builder.mul(*(builder.sext(builder.bitcast(v, halves), wide) for v in (left, right)))
    even, odd = (_pick(builder, products, list(range(first, count, 2))) for first in (0, 1))
    return builder.add(total, builder.add(even, odd))


def _pick(builder: Any, vector: Any, lanes: list[int]) -> Any:
    mask = ir.VectorType(ir.IntType(32), len(lanes))(lanes)
    return builder.shuffle_vector(vector, vector, mask)

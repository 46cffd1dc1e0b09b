// Integer arithmetic.
#include <algorithm>

#include "simulator/instructions/instruction_set.hpp"
#include "simulator/instructions/lanewise.hpp"

namespace warplens::sim {
namespace {

/// A type that holds the whole product of two T.
template <class T>
using Wide = std::conditional_t<
    sizeof(T) == 8, std::conditional_t<std::is_signed_v<T>, __int128_t, __uint128_t>,
    std::conditional_t<sizeof(T) == 4, std::conditional_t<std::is_signed_v<T>, int64_t, uint64_t>,
                       std::conditional_t<std::is_signed_v<T>, int32_t, uint32_t>>>;

template <class T>
Held<T> high_product(T a, T b) {
  return static_cast<Held<T>>(static_cast<Wide<T>>(a) * b >> (8 * sizeof(T)));
}

ptx::Type take_integer_type(Decoding& decoding) {
  const ptx::Type type = decoding.take_type();
  if (type.is_real() || type.bytes < 2) decoding.refuse();
  return type;
}

enum class CarriedTerm : uint8_t { plus, minus, low_product, high_product };

/// The results are the sum and the carry, and the operands a, b, a third for products, and the
/// carry. `mode` says what is added.
template <class T>
void add_with_carry(const Instruction& instruction, Warp& warp, LaneMask lanes) {
  using Bits = Held<T>;
  const auto term = static_cast<CarriedTerm>(instruction.mode);
  const LaneMask carries_in = warp.predicate(instruction.slots[instruction.slot_count - 1]);
  LaneMask carries = 0;
  for (const int lane : EachLane{lanes}) {
    Bits a = warp.values<Bits>(instruction.slots[2])[lane];
    Bits b = warp.values<Bits>(instruction.slots[3])[lane];
    if (term >= CarriedTerm::low_product) {
      a = term == CarriedTerm::low_product ? a * b : high_product<T>(a, b);
      b = warp.values<Bits>(instruction.slots[4])[lane];
    }
    const __uint128_t added = __uint128_t{b} + (has_lane(carries_in, lane) ? 1 : 0);
    const __uint128_t sum = term == CarriedTerm::minus ? a - added : a + added;
    warp.values<Bits>(instruction.slots[0])[lane] = static_cast<Bits>(sum);
    if (sum >> (8 * sizeof(T)) != 0) carries |= lane_bit(lane);
  }
  warp.set_predicate(instruction.slots[1], carries, lanes);
}

void decode_with_carry(Decoding& decoding) {
  const std::string_view opcode = decoding.opcode();
  CarriedTerm term = opcode.starts_with("sub") ? CarriedTerm::minus : CarriedTerm::plus;
  if (opcode.starts_with("mad")) {
    term = decoding.need_one_of({"lo", "hi"}) == 0 ? CarriedTerm::low_product
                                                   : CarriedTerm::high_product;
  }
  const ptx::Type type = decoding.take_type();
  with_type<uint32_t, int32_t, uint64_t, int64_t>(
      decoding, type, [&]<class T>(T) { decoding.instruction.run = add_with_carry<T>; });
  decoding.instruction.mode = static_cast<uint32_t>(term);

  Symbols& symbols = decoding.symbols();
  decoding.write(decoding.term(0), type);
  decoding.write(decoding.take("cc") ? symbols.carry() : symbols.new_register(Width::predicate));
  const size_t operands = term >= CarriedTerm::low_product ? 3 : 2;
  for (size_t i = 1; i <= operands; ++i) decoding.read(decoding.term(i), type);
  decoding.read(opcode.ends_with('c') ? symbols.carry() : symbols.constant(0, Width::predicate));
}

void decode_sum(Decoding& decoding) {
  if (decoding.has("cc")) {
    decode_with_carry(decoding);
    return;
  }
  with_bits(take_integer_type(decoding), [&]<class T>(T) {
    if (decoding.opcode() == "add") {
      compute(decoding, [](T a, T b) { return a + b; });
    } else {
      compute(decoding, [](T a, T b) { return a - b; });
    }
  });
}

/// `mul` is `mad` with nothing to add.
void decode_product(Decoding& decoding) {
  if (decoding.has("cc")) {
    decode_with_carry(decoding);
    return;
  }
  const std::initializer_list<uint64_t> zero{0};
  const auto addend = decoding.opcode() == "mul" ? zero : std::initializer_list<uint64_t>();
  const ptx::Type type = take_integer_type(decoding);
  if (decoding.take("lo")) {
    with_bits(type, [&]<class T>(T) {
      compute(decoding, [](T a, T b, T c) { return a * b + c; }, addend);
    });
  } else if (decoding.need_one_of({"hi", "wide"}) == 0) {
    with_integer(decoding, type, [&]<class T>(T) {
      compute(decoding, [](T a, T b, Held<T> c) { return high_product(a, b) + c; }, addend);
    });
  } else {
    with_type<uint16_t, int16_t, uint32_t, int32_t>(decoding, type, [&]<class T>(T) {
      using Sum = Held<Wide<T>>;
      if (decoding.opcode() == "mul") {
        compute(decoding, [](T a, T b) { return to_held(static_cast<Wide<T>>(a) * b); });
        return;
      }
      compute(decoding, [](T a, T b, Sum c) { return to_held(static_cast<Wide<T>>(a) * b) + c; });
    });
  }
}

void decode_product_of_24_bits(Decoding& decoding) {
  const uint64_t shift = decoding.need_one_of({"lo", "hi"}) * 16;
  with_type<uint32_t, int32_t>(decoding, decoding.take_type(), [&]<class T>(T) {
    compute_singly(decoding,
                   [](T a, T b, uint32_t dropped) {
                     const auto cut = [](T value) -> Wide<T> { return T(value << 8) >> 8; };
                     return static_cast<uint32_t>(cut(a) * cut(b) >> dropped);
                   },
                   {shift});
  });
}

/// PTX leaves open what a division by zero gives, but it does not fault.
template <class T>
Held<T> divided(T a, T b, bool wants_rest) {
  if (b == 0) return ~Held<T>{0};
  if (std::is_signed_v<T> && b == T(-1)) return wants_rest ? Held<T>{0} : -to_held(a);
  return static_cast<Held<T>>(wants_rest ? a % b : a / b);
}

/// The same for ints, which doubles divide exactly, and in vectors.
uint32_t ints_divided(int32_t a, int32_t b, bool wants_rest) {
  const bool is_plain = b != 0 && b != -1;
  const auto exact = static_cast<int32_t>(static_cast<double>(a) / (is_plain ? b : 1));
  const uint32_t quotient = is_plain ? to_held(exact) : -to_held(a);
  const uint32_t result = wants_rest ? to_held(a) - quotient * to_held(b) : quotient;
  return b == 0 ? ~0U : result;
}

uint32_t words_divided(uint32_t a, uint32_t b, bool wants_rest) {
  const auto widened = [](uint32_t word) {
    return static_cast<int32_t>(word ^ 1U << 31U) + 0x1p31;
  };
  const auto exact = static_cast<int32_t>(widened(a) / widened(std::max(b, 2U)));
  const uint32_t quotient = b == 1 ? a : exact;
  const uint32_t result = wants_rest ? a - quotient * b : quotient;
  return b == 0 ? ~0U : result;
}

void decode_division(Decoding& decoding) {
  const uint64_t is_rest = decoding.opcode() == "rem" ? 1 : 0;
  with_integer(decoding, decoding.take_type(), [&]<class T>(T) {
    if constexpr (std::is_same_v<T, int32_t>) {
      compute(decoding, [](T a, T b, uint32_t rest) { return ints_divided(a, b, rest != 0); },
              {is_rest});
    } else if constexpr (std::is_same_v<T, uint32_t>) {
      compute(decoding, [](T a, T b, uint32_t rest) { return words_divided(a, b, rest != 0); },
              {is_rest});
    } else {
      compute_singly(decoding, [](T a, T b, uint32_t rest) { return divided(a, b, rest != 0); },
                     {is_rest});
    }
  });
}

void decode_extreme(Decoding& decoding) {
  with_integer(decoding, decoding.take_type(), [&]<class T>(T) {
    if (decoding.opcode() == "min") {
      compute(decoding, [](T a, T b) { return a < b ? a : b; });
    } else {
      compute(decoding, [](T a, T b) { return a > b ? a : b; });
    }
  });
}

void decode_absolute(Decoding& decoding) {
  with_type<int16_t, int32_t, int64_t>(decoding, decoding.take_type(), [&]<class T>(T) {
    compute(decoding, [](T a) { return a < 0 ? -to_held(a) : to_held(a); });
  });
}

void decode_negation(Decoding& decoding) {
  with_bits(take_integer_type(decoding),
            [&]<class T>(T) { compute(decoding, [](T a) { return -a; }); });
}

void decode_absolute_difference(Decoding& decoding) {
  with_integer(decoding, decoding.take_type(), [&]<class T>(T) {
    compute_singly(decoding, [](T a, T b, Held<T> c) {
      return c + to_held(std::max(a, b)) - to_held(std::min(a, b));
    });
  });
}

/// Of four pairs of bytes, and with `add` their sum.
void decode_differences_of_bytes(Decoding& decoding) {
  for (int operand = 0; operand < 3; ++operand) decoding.need_one_of({"u32"});
  compute_singly(decoding,
                 [](uint32_t a, uint32_t b, uint32_t c, uint32_t sums) {
                   uint32_t result = sums != 0 ? c : 0;
                   for (unsigned shift = 0; shift < 32; shift += 8) {
                     const uint32_t apart = std::abs(static_cast<uint8_t>(a >> shift) -
                                                     static_cast<uint8_t>(b >> shift));
                     result += sums != 0 ? apart : apart << shift;
                   }
                   return result;
                 },
                 {decoding.take("add") ? 1U : 0U});
}

/// Part `index` of a word, extended by its sign if `sign` is its top bit and not if that is zero.
template <unsigned Bits>
uint32_t part_of(uint32_t word, uint32_t index, uint32_t sign) {
  return (((word >> (Bits * index)) & ((1U << Bits) - 1)) ^ sign) - sign;
}

void decode_dot_product(Decoding& decoding) {
  const bool of_bytes = decoding.opcode() == "dp4a";
  const uint64_t first_byte = of_bytes ? 0 : 2 * decoding.need_one_of({"lo", "hi"});
  const uint64_t a_top = decoding.take_type().is_signed() ? 0x80 : 0;
  const uint64_t b_top = decoding.take_type().is_signed() ? 0x80 : 0;
  if (of_bytes) {
    compute(decoding,
            [](uint32_t a, uint32_t b, uint32_t c, uint32_t a_sign, uint32_t b_sign) {
              const auto product = [&](uint32_t i) {
                return part_of<8>(a, i, a_sign) * part_of<8>(b, i, b_sign);
              };
              return c + product(0) + product(1) + product(2) + product(3);
            },
            {a_top, b_top});
    return;
  }
  compute(decoding,
          [](uint32_t a, uint32_t b, uint32_t c, uint32_t a_sign, uint32_t b_sign, uint32_t first) {
            return c + part_of<16>(a, 0, a_sign) * part_of<8>(b, first, b_sign) +
                   part_of<16>(a, 1, a_sign) * part_of<8>(b, first + 1, b_sign);
          },
          {a_top << 8U, b_top, first_byte});
}

}  // namespace

Opcodes integer_opcodes() {
  return {{"add", decode_sum},
          {"sub", decode_sum},
          {"addc", decode_with_carry},
          {"subc", decode_with_carry},
          {"madc", decode_with_carry},
          {"mul", decode_product},
          {"mad", decode_product},
          {"mul24", decode_product_of_24_bits},
          {"div", decode_division},
          {"rem", decode_division},
          {"min", decode_extreme},
          {"max", decode_extreme},
          {"abs", decode_absolute},
          {"neg", decode_negation},
          {"sad", decode_absolute_difference},
          {"vabsdiff4", decode_differences_of_bytes},
          {"dp2a", decode_dot_product},
          {"dp4a", decode_dot_product}};
}

}  // namespace warplens::sim

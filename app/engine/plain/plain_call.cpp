#include "engine/plain/plain_call.hpp"

#include <bit>
#include <cmath>
#include <format>

#include "core/convert.hpp"
#include "engine/compare.hpp"
#include "engine/runner.hpp"
#include "simulator/wording.hpp"

namespace warplens::plain {
namespace {

// They differ, so that a kernel that copies or inverts one margin into the other is found out.
constexpr uint8_t input_margin_byte = 0x3c;
constexpr uint8_t output_margin_byte = 0xa5;
constexpr uint8_t other_margin_byte = 0xe1;

bool wants_margins(const Version& version) {
  return version.user_code && sim::find_control() == nullptr;
}

sim::PixelArray array_of(const Slot& slot, const Image& image) {
  std::string element = image.format() == Format::rgba8 ? "uchar4" : "float4";
  if (image.format() == Format::grey8) element = "unsigned char, one grey level per pixel";
  if (image.format() == Format::floats) element = "float, one luminance per pixel";
  return {slot.name, element, bytes_per_pixel(image.format()), image.size().width,
          image.size().height};
}

/// On a little-endian machine, a narrower type is the leading bytes of these.
uint64_t bits_of(double number, const ParameterType& type) {
  if (type.kind == ParameterType::Kind::boolean) return number != 0 ? 1 : 0;
  if (type.kind != ParameterType::Kind::real) return std::llround(number);
  return type.bytes == sizeof(float) ? std::bit_cast<uint32_t>(static_cast<float>(number))
                                     : std::bit_cast<uint64_t>(number);
}

double number_for(const Slot& slot, const Step& step, Size size) {
  if (slot.role == Slot::Role::width) return size.width;
  if (slot.role == Slot::Role::height) return size.height;
  const auto given = step.arguments.find(slot.name);
  return to_number(given == step.arguments.end() ? slot.parameter().default_value : given->second);
}

uint64_t address_of(const Image& image) {
  return reinterpret_cast<uint64_t>(image.buffer().data());
}

/// The squarest block of so many threads, which for 256 is the 16 by 16 that textbooks assume.
dim3 square_block(int threads) {
  auto height = static_cast<int>(std::sqrt(threads));
  while (threads % height != 0) --height;
  return {static_cast<unsigned>(threads / height), static_cast<unsigned>(height)};
}

}  // namespace

Call::Call(const Version& version, const Step& step, const Image& input, Size output_size)
    : kernel_(version.plain),
      output_(output_size, kernel_->signature.output().format(), input.device(),
              wants_margins(version)) {
  const Size size = input.size();
  if (const Slot* slot = kernel_->signature.find(Slot::Role::input)) {
    input_.emplace(size, slot->format(), input.device(), wants_margins(version))
        .image()
        .copy_pixels_from(slot->format() == Format::floats ? luminance_of(input)
                                                           : convert(input, slot->format()));
  }
  for (const Slot& slot : kernel_->signature.slots) {
    if (!slot.type.is_pointer) {
      arguments_.push_back(bits_of(number_for(slot, step, size), slot.type));
      continue;
    }
    const Image& image = slot.role == Slot::Role::input && input_ ? input_->image() : output();
    arguments_.push_back(address_of(image));
    if (sim::Control* simulator = sim::find_control())
      simulator->name_pixels(image.buffer().data(), array_of(slot, image));
  }
  fill_margins(input_margin_byte, output_margin_byte);
  if (kernel_->signature.is_launcher) {
    recorder_ = std::make_unique<LaunchRecorder>();
  } else {
    block_ = square_block(step.block_size);
    grid_ = grid_2d(size.width, size.height, block_);
  }
}

void Call::operator()(Run& run) const {
  std::vector<uint64_t> values = arguments_;
  std::vector<void*> pointers(values.size());
  std::ranges::transform(values, pointers.begin(), [](uint64_t& value) { return &value; });
  const Function& function = kernel_->function;
  if (!recorder_) {
    check_cuda(cudaLaunchKernel(reinterpret_cast<const void*>(function.address), grid_, block_,
                                pointers.data(), 0, run.stream));
    return;
  }
  // It may use any stream.
  check_cuda(cudaStreamSynchronize(run.stream));
  recorder_->record([&] { function.call(function.address, pointers.data()); });
  check_cuda(cudaDeviceSynchronize());
}

Image Call::result(Format format) const {
  if (output().format() == Format::floats) return convert(from_luminance(output()), format);
  if (output().format() != format) return convert(output(), format);
  const Image padded(output().size(), format, output().device());
  padded.copy_pixels_from(output());
  return padded;
}

std::vector<MemoryRegion> Call::regions() const {
  std::vector<MemoryRegion> regions;
  const auto add = [&](Slot::Role role, const Image& image) {
    regions.push_back({kernel_->signature.find(role)->name, role == Slot::Role::output,
                       address_of(image), image.buffer().bytes(), image.pitch(),
                       bytes_per_pixel(image.format()), image.size().width});
  };
  if (input_) add(Slot::Role::input, input_->image());
  add(Slot::Role::output, output());
  return regions;
}

void Call::explain(sim::Finding& finding) const {
  using enum sim::Finding::Kind;
  const std::string& output_name = kernel_->signature.output().name;
  if (finding.kind == uninitialised && !input_ &&
      finding.message.find(' ' + output_name + '[') != std::string::npos) {
    finding.message += std::format(
        " ({} is the output; to read the picture, add an input pointer before it)", output_name);
  }
  if (recorder_) return;
  const auto says = [&](const char* words) {
    return finding.message.find(words) != std::string::npos;
  };
  const Size size = (input_ ? input_->image() : output()).size();
  const bool overhangs = std::cmp_greater((finding.block[0] + 1) * block_.x, size.width) ||
                         std::cmp_greater((finding.block[1] + 1) * block_.y, size.height);
  if (finding.kind == uninitialised && says("shared") && overhangs) {
    finding.message +=
        " (this block overhangs the picture; did a thread outside it skip its store?)";
    return;
  }
  if ((finding.kind == out_of_bounds || finding.kind == uninitialised) && says("shared")) {
    finding.message += std::format(
        " (blocks have {}x{} threads here; if the kernel is written for another shape, set --block "
        "or define a host function named launch)",
        block_.x, block_.y);
    return;
  }
  if (finding.kind != out_of_bounds) return;
  const unsigned x = finding.block[0] * block_.x + finding.thread[0];
  const unsigned y = finding.block[1] * block_.y + finding.thread[1];
  finding.message += std::format("; the thread is that of pixel ({}, {})", x, y);
  if (std::cmp_greater_equal(x, size.width) || std::cmp_greater_equal(y, size.height)) {
    finding.message += ", which is outside the picture, so it should have skipped this access";
  } else if (says("past the end") && says(" per pixel") && std::cmp_less(2 * y, size.height)) {
    finding.message +=
        ". So far from the last row, it seems to expect several values per pixel. For colour, make "
        "the parameter a uchar4 pointer, whose .x, .y and .z are R, G and B";
  }
}

void Call::fill_margins(uint8_t of_input, uint8_t of_output) {
  if (input_) input_->fill_margins(of_input);
  output_.fill_margins(of_output);
}

void Call::expect_no_stray_write() const {
  const auto check = [&](Slot::Role role, const GuardedImage& guarded) {
    const std::optional<int64_t> offset = guarded.find_stray_write();
    if (!offset) return;
    const sim::PixelArray array = array_of(*kernel_->signature.find(role), guarded.image());
    throw RunFailure(Failure::overrun, std::format("{} wrote to {}", kernel_->signature.name,
                                                   sim::describe_element(array, *offset)));
  };
  check(Slot::Role::output, output_);
  if (input_) check(Slot::Role::input, *input_);
}

bool Call::expect_no_stray_read(const std::function<void()>& run_again) {
  const auto result_with = [&](uint8_t of_input, uint8_t of_output) {
    fill_margins(of_input, of_output);
    output().buffer().fill(poison_for(output().format()));
    run_again();
    return result(Format::rgba8).on(Device::cpu());
  };
  const Image first = result(Format::rgba8).on(Device::cpu());
  if (are_identical(first, result_with(other_margin_byte, other_margin_byte))) return true;
  const Image again = result_with(input_margin_byte, output_margin_byte);
  if (!are_identical(first, again)) return !find_mismatch(first, again, {.difference = 1});
  throw RunFailure(Failure::overrun,
                   std::format("{} reads outside the picture: its result depends on the memory "
                               "before or after it",
                               kernel_->signature.name));
}

}  // namespace warplens::plain

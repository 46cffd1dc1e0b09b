#include "worker/messages.hpp"

#include <format>
#include <nlohmann/json.hpp>
#include <ranges>

#include "core/errors.hpp"

using nlohmann::json;

template <class T>
struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(json& to, const std::optional<T>& value) {
    if (value) to = *value;
  }
  static void from_json(const json& from, std::optional<T>& value) {
    if (!from.is_null()) value = from.get<T>();
  }
};

/// [which, value].
template <class... T>
struct nlohmann::adl_serializer<std::variant<T...>> {
  static void to_json(json& to, const std::variant<T...>& value) {
    std::visit([&](const auto& held) { to = json::array({value.index(), held}); }, value);
  }
  static void from_json(const json& from, std::variant<T...>& value) {
    const auto which = from.at(0).get<size_t>();
    if (which >= sizeof...(T))
      throw warplens::Error("a message from the other end of the pipe is of an unknown kind");
    size_t index = 0;
    ((index++ == which ? void(value = from.at(1).get<T>()) : void()), ...);
  }
};

template <>
struct nlohmann::adl_serializer<warplens::Seconds> {
  static void to_json(json& to, const warplens::Seconds& time) { to = time.count(); }
  static void from_json(const json& from, warplens::Seconds& time) {
    time = warplens::Seconds(from.get<double>());
  }
};

template <>
struct nlohmann::adl_serializer<warplens::sim::Counts> {
  static void to_json(json& to, const warplens::sim::Counts& counts) {
    for (const auto& field : warplens::sim::count_fields) to.push_back(counts.*field.member);
  }
  static void from_json(const json& from, warplens::sim::Counts& counts) {
    size_t next = 0;
    for (const auto& field : warplens::sim::count_fields)
      from.at(next++).get_to(counts.*field.member);
  }
};

template <>
struct nlohmann::adl_serializer<warplens::sim::SharedSnapshot> {
  static void to_json(json& to, const warplens::sim::SharedSnapshot& snapshot) {
    to = {{"line", snapshot.line}, {"bytes", json::binary(snapshot.bytes)}};
  }
  static void from_json(const json& from, warplens::sim::SharedSnapshot& snapshot) {
    snapshot = {from.at("line"), from.at("bytes").get_binary()};
  }
};

/// Some of these are used as indices.
template <auto Last>
struct UpTo {  // NOLINT(misc-use-internal-linkage): a base of public specialisations.
  using Enum = decltype(Last);
  static void to_json(json& to, Enum value) { to = static_cast<unsigned>(value); }
  static void from_json(const json& from, Enum& value) {
    if (from.get<uint64_t>() > static_cast<uint64_t>(Last))
      throw warplens::Error("a message from the other end of the pipe has a value out of range");
    value = static_cast<Enum>(from.get<unsigned>());
  }
};

template <>
struct nlohmann::adl_serializer<warplens::sim::Finding::Kind>
    : UpTo<warplens::sim::Finding::Kind::refused> {};
template <>
struct nlohmann::adl_serializer<warplens::Report::Status>
    : UpTo<warplens::Report::Status::cancelled> {};
template <>
struct nlohmann::adl_serializer<warplens::sim::Space> : UpTo<warplens::sim::Space::generic> {};
template <>
struct nlohmann::adl_serializer<warplens::sim::AccessKind>
    : UpTo<warplens::sim::AccessKind::atomic> {};
template <>
struct nlohmann::adl_serializer<warplens::Format> : UpTo<warplens::Format::integers> {};

/// An image travels beside its message, and a cancel has nothing to say.
template <class T>
struct WithoutFields {  // NOLINT(misc-use-internal-linkage): a base of public specialisations.
  static void to_json(json& /*to*/, const T& /*value*/) {}
  static void from_json(const json& /*from*/, T& /*value*/) {}
};

template <>
struct nlohmann::adl_serializer<warplens::Image> : WithoutFields<warplens::Image> {};
template <>
struct nlohmann::adl_serializer<warplens::Cancel> : WithoutFields<warplens::Cancel> {};

namespace warplens::sim {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Finding, kind, message, kernel, file, line, block, thread, count)

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LineCounts, line, counts)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LaunchCounts, kernel, file, grid, block, total, lines, ptx)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TracedAccess, warp, line, barriers_passed, space, kind, bytes,
                                   cost, lanes, addresses)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SharedArray, name, offset, bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Variable, name, address, bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BlockChoice, launch, block)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Trace, choice, accesses, shared_arrays, variables, barriers,
                                   omitted_accesses, omitted_barriers)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Observations, findings, launches, trace, used_tensor_cores)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Options, checks, count, follow, instruction_budget, keep_ptx)

}  // namespace warplens::sim

namespace warplens {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Size, width, height)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Point, x, y)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Device, ordinal)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Step, operation, version, arguments, stage_versions, block_size,
                                   revision)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(OwnKernel, name, file, revision, library, library_bytes,
                                   problem_set)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BlockSizes, preferred, smallest, largest, multiple_of)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Version, operation, name, idea, file, kind, block_sizes,
                                   stage_choices, steps, method)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Timing, samples, budget, warm_up, cold_cache, upload_again,
                                   explain, limit, cpu_threads)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Request, input, device, steps, own_kernels, timing, check,
                                   poison, download, times_only, illustrate, inspect, simulation,
                                   map_blocks, find_unwritten)

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Samples, values)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StageTime, name, times)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Occupancy, limits, blocks, warps_a_block, most_warps)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KernelLaunch, kernel, grid, block, registers, shared_bytes,
                                   count, occupancy)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Verdict, state, detail)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Plot, style, x_label, y_label, x_extent, values, x_start, lows,
                                   marked)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Box, left, top, right, bottom)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Illustration, plot, caption, rings)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Eye, x, y, diameter, is_fixed)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Summary, text, eyes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Slide, title, illustration)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Inside, stages, steps)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Cost, bytes, flops)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MemoryRegion, name, is_output, address, bytes, pitch,
                                   element_bytes, width)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Simulated, seen, regions)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StepReport, step, device, size, outputs, illustration, summary,
                                   inside, before, stages, after, total, cold_cache, cost,
                                   copy_gigabytes_per_second, launches, verdict, objection,
                                   simulated)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Report, status, message, findings, steps, own_versions)

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Gpu, name, problem, properties, capability)
// With defaults, so that another release can still say which it is.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Hello, release, is_simulator, gpu)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Progress, share)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ImageLabel, number, has_pixels, size, format, transparent)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Envelope, message, labels)

std::vector<Image*> images_in(Message& message) {
  std::vector<Image*> images;
  const auto add_if_image = [&](auto& value) {
    if (auto* image = std::get_if<Image>(&value)) images.push_back(image);
  };
  const auto add_arguments = [&](Step& step) {
    for (auto& [name, value] : step.arguments) add_if_image(value);
  };
  if (auto* request = std::get_if<Request>(&message)) {
    add_if_image(request->input);
    for (Step& step : request->steps) add_arguments(step);
  }
  if (auto* report = std::get_if<Report>(&message)) {
    for (StepReport& step : report->steps) {
      add_arguments(step.step);
      if (step.simulated) images.push_back(&step.simulated->owners);
      for (auto* slides : {&step.inside.stages, &step.inside.steps}) {
        for (Slide& slide : *slides) images.push_back(&slide.illustration.picture);
      }
      for (Image& output : step.outputs) images.push_back(&output);
      images.insert(images.end(),
                    {&step.source, &step.input, &step.picture, &step.illustration.picture});
    }
  }
  return images;
}

std::vector<uint8_t> encode(const Envelope& envelope) { return json::to_cbor(envelope); }

Envelope decode(std::span<const uint8_t> bytes) {
  // The library recurses for each level of nesting, with no limit, so each byte asks how deep it
  // is.
  constexpr ptrdiff_t most_stack_bytes = 1 << 18;
  const auto* const top = static_cast<const char*>(__builtin_frame_address(0));
  const auto guarded =
      bytes | std::views::transform([top](uint8_t byte) {
        if (top - static_cast<const char*>(__builtin_frame_address(0)) > most_stack_bytes)
          throw Error("a message from the other end of the pipe is nested too deeply");
        return byte;
      });
  try {
    return json::from_cbor(guarded.begin(), guarded.end());
  } catch (const json::exception& error) {
    throw Error(
        std::format("a message from the other end of the pipe is damaged: {}", error.what()));
  }
}

}  // namespace warplens

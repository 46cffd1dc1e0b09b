#include "worker/messages.hpp"

#include <format>
#include <ranges>

#include "engine/remote_gpus.hpp"
#include "simulator/serialisation.hpp"

using nlohmann::json;

template <>
struct nlohmann::adl_serializer<warplens::Seconds> {
  static void to_json(json& to, const warplens::Seconds& time) { to = time.count(); }
  static void from_json(const json& from, warplens::Seconds& time) {
    time = warplens::Seconds(from.get<double>());
  }
};

template <>
struct nlohmann::adl_serializer<warplens::RemoteGpu> {
  static void to_json(json& to, const warplens::RemoteGpu& gpu) { to = gpu.host; }
  static void from_json(const json& from, warplens::RemoteGpu& gpu) {
    gpu = std::get<warplens::RemoteGpu>(warplens::remote_device(from).kind);
  }
};

template <>
struct nlohmann::adl_serializer<warplens::Report::Status>
    : warplens::UpTo<warplens::Report::Status::cancelled> {};
template <>
struct nlohmann::adl_serializer<warplens::Format> : warplens::UpTo<warplens::Format::integers> {};

/// An image travels beside its message, and the others are empty.
template <class T>
struct WithoutFields {  // NOLINT(misc-use-internal-linkage): a base of public specialisations.
  static void to_json(json& /*to*/, const T& /*value*/) {}
  static void from_json(const json& /*from*/, T& /*value*/) {}
};

template <>
struct nlohmann::adl_serializer<warplens::Image> : WithoutFields<warplens::Image> {};
template <>
struct nlohmann::adl_serializer<warplens::Cancel> : WithoutFields<warplens::Cancel> {};
template <>
struct nlohmann::adl_serializer<warplens::Cpu> : WithoutFields<warplens::Cpu> {};
template <>
struct nlohmann::adl_serializer<warplens::Simulator> : WithoutFields<warplens::Simulator> {};

// NOLINTBEGIN(misc-use-internal-linkage): lookup by argument skips an anonymous namespace.
namespace warplens::plain {

WARPLENS_FIELDS(ParameterType, kind, bytes, is_signed, is_pointer, is_const)
WARPLENS_FIELDS(Slot, name, type, role, range, default_value, help)
WARPLENS_FIELDS(Signature, name, is_launcher, slots, has_shared_memory)

}  // namespace warplens::plain

namespace warplens {

WARPLENS_FIELDS(Size, width, height)
WARPLENS_FIELDS(Point, x, y)
WARPLENS_FIELDS(LocalGpu, ordinal)
WARPLENS_FIELDS(Device, kind)
WARPLENS_FIELDS(Step, operation, version, arguments, stage_versions, block_size, revision)
WARPLENS_FIELDS(UserCode, name, file, revision, adapter, library, library_bytes, text, path,
                operation)
WARPLENS_FIELDS(Timing, samples, budget, warm_up, cold_cache, upload_again, explain, limit,
                cpu_threads)
WARPLENS_FIELDS(Checks, reference, poison, unwritten_pixels, rehearsal)
WARPLENS_FIELDS(Results, download, spare_memory, times_only, illustrate, inspect)
WARPLENS_FIELDS(Simulation, options, map_blocks, time_budget, scales_distances, card,
                survives_faults)
WARPLENS_FIELDS(Request, input, device, steps, user_code, timing, checks, results, simulation,
                deadline)

WARPLENS_FIELDS(Samples, values)
WARPLENS_FIELDS(StageTime, name, times)
WARPLENS_FIELDS(KernelLaunch, kernel, grid, block, registers, shared_bytes, count, occupancy)
WARPLENS_FIELDS(Verdict, state, detail, reference, wrong_output, place, first_wrong)
WARPLENS_FIELDS(Defect, description, explains_mismatch)
WARPLENS_FIELDS(Plot, style, x_label, y_label, x_extent, values, x_start, lows, marked)
WARPLENS_FIELDS(Box, left, top, right, bottom)
WARPLENS_FIELDS(Illustration, picture, plot, caption, rings)
WARPLENS_FIELDS(Eye, x, y, diameter, is_fixed)
WARPLENS_FIELDS(Summary, text, eyes)
WARPLENS_FIELDS(Slide, title, illustration)
WARPLENS_FIELDS(Inside, stages, steps)
WARPLENS_FIELDS(Cost, bytes, flops)
WARPLENS_FIELDS(MemoryRegion, name, is_output, address, bytes, pitch, element_bytes, width)
WARPLENS_FIELDS(PredictedTimes, card, microseconds, stages)
WARPLENS_FIELDS(Simulated, seen, regions, downscaled_from, owners, predicted)
WARPLENS_FIELDS(StepReport, step, device, size, source, input, outputs, picture, illustration,
                summary, inside, before, stages, after, total, cold_cache, cost,
                copy_gigabytes_per_second, launches, streams, verdict, defect, warnings, simulated,
                is_prediction)
WARPLENS_FIELDS(BlockSizes, preferred, smallest, largest, multiple_of)
WARPLENS_FIELDS(VersionDescription, operation, name, idea, block_sizes, stage_choices, steps,
                method, signature)
WARPLENS_FIELDS(Diagnostic, line, is_error, message)
WARPLENS_FIELDS(Report, status, failure, message, warning, findings, steps, user_versions,
                diagnostics)

WARPLENS_FIELDS(Gpu, device, name, problem, properties, capability)
WARPLENS_FIELDS(Hello, release, is_simulator, gpu)
WARPLENS_FIELDS(Progress, share)
WARPLENS_FIELDS(ImageLabel, number, has_pixels, size, format, transparent)
WARPLENS_FIELDS(Envelope, message, labels)
// NOLINTEND(misc-use-internal-linkage)

std::vector<Image*> images_in(Message& message) {
  std::vector<Image*> images;
  visit_all<Image>(message, [&](Image& image) { images.push_back(&image); });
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

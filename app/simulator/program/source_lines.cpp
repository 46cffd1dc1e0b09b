#include "simulator/program/source_lines.hpp"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <execinfo.h>
#include <fcntl.h>
#include <link.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <memory>
#include <span>

#include "simulator/debug/dwarf_types.hpp"

namespace warplens::sim {
namespace {

struct Frame {
  std::string function;
  SourceLine place;
};

/// Only the program's own file is read. Its libraries have no lines that a student could act on.
Dwarf* debug_information_of(const link_map& object) {
  static Dwarf* const own = dwarf_begin(open("/proc/self/exe", O_RDONLY | O_CLOEXEC), DWARF_C_READ);
  return object.l_name[0] == '\0' ? own : nullptr;
}

SourceLine line_in(Dwarf_Die& unit, const char* file, int line) {
  Dwarf_Attribute attribute;
  const char* folder = dwarf_formstring(dwarf_attr(&unit, DW_AT_comp_dir, &attribute));
  if (file == nullptr) return {};
  return {(std::filesystem::path(folder == nullptr ? "" : folder) / file).lexically_normal(), line};
}

/// The function that holds an instruction, after those that were inlined there.
std::vector<Frame> frames_at(uintptr_t address) {
  Dl_info symbol;
  link_map* object = nullptr;
  if (dladdr1(std::bit_cast<void*>(address), &symbol, reinterpret_cast<void**>(&object),
              RTLD_DL_LINKMAP) == 0)
    return {};
  address -= object->l_addr;
  Dwarf_Die unit;
  if (dwarf_addrdie(debug_information_of(*object), address, &unit) == nullptr) return {};
  Dwarf_Line* row = dwarf_getsrc_die(&unit, address);
  Dwarf_Files* files = nullptr;
  int line = 0;
  if (dwarf_lineno(row, &line) != 0 || dwarf_getsrcfiles(&unit, &files, nullptr) != 0) return {};

  std::vector<Frame> frames{{"", line_in(unit, dwarf_linesrc(row, nullptr, nullptr), line)}};
  // The first list follows an inlined function to its definition, and the second to its caller.
  Dwarf_Die* scopes = nullptr;
  if (dwarf_getscopes(&unit, address, &scopes) <= 0) return frames;
  const std::unique_ptr<Dwarf_Die, void (*)(void*)> innermost(scopes, std::free);
  const int count = dwarf_getscopes_die(innermost.get(), &scopes);
  if (count <= 0) return frames;
  const std::unique_ptr<Dwarf_Die, void (*)(void*)> enclosing(scopes, std::free);
  for (Dwarf_Die& scope : std::span(scopes, count)) {
    const int tag = dwarf_tag(&scope);
    if (tag != DW_TAG_subprogram && tag != DW_TAG_inlined_subroutine) continue;
    if (const char* name = dwarf_diename(&scope)) frames.back().function = name;
    if (tag == DW_TAG_subprogram) break;
    const char* file =
        dwarf_filesrc(files, number_of(scope, DW_AT_call_file).value_or(0), nullptr, nullptr);
    frames.push_back(
        {"", line_in(unit, file, static_cast<int>(number_of(scope, DW_AT_call_line).value_or(0)))});
  }
  return frames;
}

bool is_programs_own(const Frame& frame, std::string_view kernel) {
  constexpr std::array foreign{"/targets/", "/include/c++/", "/usr/include/",  "/sysroot/",
                               "/lib/gcc/", "tmpxft_",       "/include/older_"};
  const auto is_in = [&](const char* part) {
    return frame.place.file.find(part) != std::string::npos;
  };
  const std::string_view name =
      std::string_view(frame.function).substr(0, frame.function.find('<'));
  return frame.place.line > 0 && std::ranges::none_of(foreign, is_in) &&
         name.find("__device_stub") == std::string_view::npos && (kernel.empty() || name != kernel);
}

/// The innermost frame that is wanted.
SourceLine search_stack(uintptr_t interrupted, const auto& is_wanted) {
  static auto& known = *new std::map<uintptr_t, std::vector<Frame>>;  // It is used during exit.
  std::array<void*, 96> stack{};
  for (void* const next : std::span(stack.data(), backtrace(stack.data(), stack.size()))) {
    // A return address lies just after its call.
    auto address = std::bit_cast<uintptr_t>(next);
    if (address != interrupted) --address;
    const auto [entry, is_new] = known.try_emplace(address);
    if (is_new) entry->second = frames_at(address);
    for (const Frame& frame : entry->second) {
      if (is_wanted(frame)) return frame.place;
    }
  }
  return {};
}

}  // namespace

SourceLine find_caller(std::string_view kernel) {
  return search_stack(0, [&](const Frame& frame) { return is_programs_own(frame, kernel); });
}

bool is_called_by_library() {
  const std::string file =
      search_stack(0, [](const Frame& frame) { return frame.place.line > 0; }).file;
  return file.find("/thrust/") != std::string::npos || file.find("/cub/") != std::string::npos;
}

SourceLine find_interrupted_line(uintptr_t address) {
  return search_stack(address, [](const Frame& frame) { return is_programs_own(frame, ""); });
}

}  // namespace warplens::sim

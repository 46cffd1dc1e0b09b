#include "gui/widgets/fonts.hpp"

#include <fontconfig/fontconfig.h>
#include <unistd.h>

#include <format>
#include <map>
#include <memory>

#include "embedded/embedded.hpp"
#include "gui/widgets/theme.hpp"
#include "io/files.hpp"

namespace warplens::gui {
namespace {

using Pattern = std::unique_ptr<FcPattern, void (*)(FcPattern*)>;
/// A font file's bytes, and which of its faces.
using SystemFont = std::pair<std::string, int>;

/// By their files.
std::map<std::string, SystemFont> find_further_fonts() {
  const std::unique_ptr<FcConfig, void (*)(FcConfig*)> config(FcInitLoadConfigAndFonts(),
                                                              FcConfigDestroy);
  std::map<std::string, SystemFont> fonts;
  for (const FcChar32 letter : {U'⌈', U'猫', U'ね', U'한'}) {
    const std::string wanted = std::format("sans-serif:charset={:x}", letter);
    const Pattern pattern(FcNameParse(reinterpret_cast<const FcChar8*>(wanted.c_str())),
                          FcPatternDestroy);
    FcConfigSubstitute(config.get(), pattern.get(), FcMatchPattern);
    FcDefaultSubstitute(pattern.get());
    FcResult result{};
    const Pattern match(FcFontMatch(config.get(), pattern.get(), &result), FcPatternDestroy);
    FcChar8* file = nullptr;
    FcCharSet* letters = nullptr;
    int face = 0;
    if (!match || FcPatternGetString(match.get(), FC_FILE, 0, &file) != FcResultMatch ||
        FcPatternGetCharSet(match.get(), FC_CHARSET, 0, &letters) != FcResultMatch ||
        FcCharSetHasChar(letters, letter) == FcFalse)
      continue;
    FcPatternGetInteger(match.get(), FC_INDEX, 0, &face);
    const std::string path = reinterpret_cast<const char*>(file);
    // The upper half of the index names an instance of a variable font.
    if (!fonts.contains(path) && access(path.c_str(), R_OK) == 0)
      fonts[path] = {read_file(path), face % 65536};
  }
  return fonts;
}

void add_font(std::string_view bytes, int face, bool merge) {
  ImFontConfig config;
  config.FontDataOwnedByAtlas = false;
  config.FontNo = face;
  config.MergeMode = merge;
  // ImGui only reads it, whatever its signature says.
  ImGui::GetIO().Fonts->AddFontFromMemoryTTF(
      const_cast<char*>(bytes.data()), static_cast<int>(bytes.size()), FontScope::body, &config);
}

}  // namespace

void load_fonts() {
  static const std::map<std::string, SystemFont> further = find_further_fonts();
  for (const char* file :
       {"fonts/Regular.ttf", "fonts/SemiBold.ttf", "fonts/Code.ttf", "fonts/Italic.ttf"}) {
    add_font(embedded_file(file), 0, false);
    for (const auto& [path, font] : further) add_font(font.first, font.second, true);
  }
}

}  // namespace warplens::gui

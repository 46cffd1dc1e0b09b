#include "io/exif.hpp"

#include <libexif/exif-data.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <vector>

namespace warplens {
namespace {

/// libexif wants this before a block, as a JPEG has it.
constexpr std::string_view exif_preamble("Exif\0\0", 6);

const uint8_t* as_unsigned(std::string_view bytes) {
  return reinterpret_cast<const uint8_t*>(bytes.data());
}

class ExifTags {
 public:
  ExifTags() {
    if (!data_ || !log_) throw std::bad_alloc();
    // The tags are to stay as they are, with none added or dropped for the standard's sake.
    exif_data_unset_option(data_.get(), EXIF_DATA_OPTION_IGNORE_UNKNOWN_TAGS);
    exif_data_unset_option(data_.get(), EXIF_DATA_OPTION_FOLLOW_SPECIFICATION);
  }

  /// Returns whether it found no damage.
  bool load(std::string_view block) {
    std::string whole(block);
    if (!block.starts_with(exif_preamble)) whole.insert(0, exif_preamble);
    bool is_whole = true;
    exif_log_set_func(log_.get(), note_damage, &is_whole);
    exif_data_log(data_.get(), log_.get());
    exif_data_load_data(data_.get(), as_unsigned(whole), whole.size());
    exif_log_set_func(log_.get(), nullptr, nullptr);
    return is_whole;
  }

  [[nodiscard]] std::string save() const {
    uint8_t* bytes = nullptr;
    unsigned size = 0;
    exif_data_save_data(data_.get(), &bytes, &size);
    const std::unique_ptr<uint8_t, decltype(&std::free)> owner(bytes, std::free);
    if (size < exif_preamble.size()) throw std::bad_alloc();
    return {bytes + exif_preamble.size(), bytes + size};
  }

  [[nodiscard]] ExifByteOrder order() const { return exif_data_get_byte_order(data_.get()); }
  void set_order(ExifByteOrder order) { exif_data_set_byte_order(data_.get(), order); }

  [[nodiscard]] bool has_tags_in(ExifIfd ifd) const { return data_->ifd[ifd]->count > 0; }
  [[nodiscard]] bool is_empty() const {
    return !has_tags_in(EXIF_IFD_0) && !has_tags_in(EXIF_IFD_EXIF) && !has_tags_in(EXIF_IFD_GPS);
  }

  /// Zero if it is missing.
  [[nodiscard]] int number(ExifIfd ifd, ExifTag tag) const {
    const ExifEntry* entry = exif_content_get_entry(data_->ifd[ifd], tag);
    if (entry == nullptr || entry->size < exif_format_get_size(entry->format)) return 0;
    if (entry->format == EXIF_FORMAT_SHORT) return exif_get_short(entry->data, order());
    return entry->format == EXIF_FORMAT_LONG ? exif_get_slong(entry->data, order()) : 0;
  }

  [[nodiscard]] std::string_view text(ExifIfd ifd, ExifTag tag) const {
    const ExifEntry* entry = exif_content_get_entry(data_->ifd[ifd], tag);
    if (entry == nullptr) return {};
    return {reinterpret_cast<const char*>(entry->data), entry->size};
  }

  void remove(ExifIfd ifd, ExifTag tag) {
    if (ExifEntry* entry = exif_content_get_entry(data_->ifd[ifd], tag); entry != nullptr)
      exif_content_remove_entry(data_->ifd[ifd], entry);
  }

  /// `value` is in the block's byte order, and not empty.
  void set(ExifIfd ifd, ExifTag tag, ExifFormat format, std::string_view value) {
    remove(ifd, tag);
    const std::unique_ptr<ExifEntry, decltype(&exif_entry_unref)> entry(exif_entry_new(),
                                                                        exif_entry_unref);
    if (!entry) throw std::bad_alloc();
    entry->data = static_cast<uint8_t*>(std::malloc(value.size()));  // libexif frees it.
    if (entry->data == nullptr) throw std::bad_alloc();
    std::ranges::copy(value, entry->data);
    entry->tag = tag;
    entry->format = format;
    entry->size = value.size();
    entry->components = value.size() / exif_format_get_size(format);
    exif_content_add_entry(data_->ifd[ifd], entry.get());
  }

  void set_number(ExifIfd ifd, ExifTag tag, int number) {
    const ExifFormat format = number > UINT16_MAX ? EXIF_FORMAT_LONG : EXIF_FORMAT_SHORT;
    std::string value(exif_format_get_size(format), '\0');
    auto* bytes = reinterpret_cast<uint8_t*>(value.data());
    if (format == EXIF_FORMAT_LONG) {
      exif_set_long(bytes, order(), number);
    } else {
      exif_set_short(bytes, order(), number);
    }
    set(ifd, tag, format, value);
  }

  void remove_thumbnail() {
    while (has_tags_in(EXIF_IFD_1))
      exif_content_remove_entry(data_->ifd[EXIF_IFD_1], data_->ifd[EXIF_IFD_1]->entries[0]);
    std::free(data_->data);
    data_->data = nullptr;
    data_->size = 0;
  }

  /// libexif rebuilds the notes of some makers, so that offsets in them hold at their new place.
  /// That only harms a note whose offsets count from its own start.
  void prepare_maker_note() {
    using namespace std::string_view_literals;
    const std::string_view note = text(EXIF_IFD_EXIF, EXIF_TAG_MAKER_NOTE);
    constexpr std::array self_contained{"Apple iOS"sv, "FUJIFILM"sv,  "Nikon\0\2"sv,
                                        "OLYMPUS\0"sv, "OM SYSTEM"sv, "PENTAX \0"sv};
    if (std::ranges::any_of(self_contained, [&](auto mark) { return note.starts_with(mark); }))
      exif_data_set_option(data_.get(), EXIF_DATA_OPTION_DONT_CHANGE_MAKER_NOTE);
    // A JPEG in the note is one more preview of the old picture.
    constexpr std::array jpeg_starts{"\xff\xd8\xff\xdb"sv, "\xff\xd8\xff\xc4"sv,
                                     "\xff\xd8\xff\xe0"sv};
    if (std::ranges::any_of(jpeg_starts, [&](auto mark) { return note.find(mark) < note.size(); }))
      remove(EXIF_IFD_EXIF, EXIF_TAG_MAKER_NOTE);
  }

 private:
  static void note_damage(ExifLog* /*log*/, ExifLogCode code, const char* domain,
                          const char* /*format*/, va_list /*arguments*/, void* is_whole) {
    // A maker's note that libexif does not understand has another domain, and is no damage.
    if (code == EXIF_LOG_CODE_CORRUPT_DATA && std::strcmp(domain, "ExifData") == 0)
      *static_cast<bool*>(is_whole) = false;
  }

  std::unique_ptr<ExifLog, decltype(&exif_log_unref)> log_{exif_log_new(), exif_log_unref};
  std::unique_ptr<ExifData, decltype(&exif_data_unref)> data_{exif_data_new(), exif_data_unref};
};

/// Of a TIFF file's own tags, these say something of the photograph and not of its storage.
bool describes_photograph(ExifTag tag) {
  constexpr std::array tags{EXIF_TAG_IMAGE_DESCRIPTION, EXIF_TAG_MAKE,   EXIF_TAG_MODEL,
                            EXIF_TAG_DATE_TIME,         EXIF_TAG_ARTIST, EXIF_TAG_COPYRIGHT};
  return std::ranges::count(tags, tag) > 0;
}

/// libexif reads only the first 64 KB of a block, and a TIFF's directories mostly lie at its end.
/// Returns the directories that this one points to.
std::vector<std::pair<ExifIfd, uint32_t>> copy_directory(ImageInput& input, uint32_t offset,
                                                         ExifIfd ifd, ExifTags& tags) {
  constexpr size_t entry_bytes = 12;
  constexpr size_t longest_value = 32768;
  const std::string count = input.read_at(offset, 2);
  if (count.size() < 2) return {};
  const std::string entries = input.read_at(
      std::streamoff{offset} + 2, entry_bytes * exif_get_short(as_unsigned(count), tags.order()));
  std::vector<std::pair<ExifIfd, uint32_t>> below;
  for (size_t at = 0; at + entry_bytes <= entries.size(); at += entry_bytes) {
    const uint8_t* entry = as_unsigned(entries) + at;
    const auto tag = static_cast<ExifTag>(exif_get_short(entry, tags.order()));
    const int format_number = exif_get_short(entry + 2, tags.order());
    const uint32_t pointer = exif_get_long(entry + 8, tags.order());
    if (tag == EXIF_TAG_EXIF_IFD_POINTER) below.emplace_back(EXIF_IFD_EXIF, pointer);
    if (tag == EXIF_TAG_GPS_INFO_IFD_POINTER) below.emplace_back(EXIF_IFD_GPS, pointer);
    const bool is_wanted = ifd == EXIF_IFD_0 ? describes_photograph(tag)
                                             : tag != EXIF_TAG_INTEROPERABILITY_IFD_POINTER;
    if (!is_wanted || format_number > EXIF_FORMAT_DOUBLE) continue;
    const auto format = static_cast<ExifFormat>(format_number);
    const size_t size =
        size_t{exif_format_get_size(format)} * exif_get_long(entry + 4, tags.order());
    if (size == 0 || size > longest_value) continue;
    const std::string value =
        size > 4 ? input.read_at(pointer, size) : entries.substr(at + 8, size);
    if (value.size() == size) tags.set(ifd, tag, format, value);
  }
  return below;
}

}  // namespace

ExifSummary summarise_exif(std::string_view block) {
  if (block.empty()) return {};
  if (block.starts_with(exif_preamble)) block.remove_prefix(exif_preamble.size());
  constexpr size_t size_with_no_tags = 14;
  constexpr int srgb = 1;
  ExifTags tags;
  const bool is_whole = tags.load(block);
  const bool lost_every_tag =
      tags.is_empty() && !tags.has_tags_in(EXIF_IFD_1) && block.size() != size_with_no_tags;
  return {
      .is_empty = tags.is_empty(),
      .is_damaged = !is_whole || lost_every_tag,
      .orientation = tags.number(EXIF_IFD_0, EXIF_TAG_ORIENTATION),
      .means_adobe_rgb =
          tags.number(EXIF_IFD_EXIF, EXIF_TAG_COLOR_SPACE) != srgb &&
          tags.text(EXIF_IFD_INTEROPERABILITY, EXIF_TAG_INTEROPERABILITY_INDEX).starts_with("R03")};
}

std::string exif_for_saving(std::string_view block, Size size) {
  ExifTags tags;
  tags.load(block);
  tags.remove_thumbnail();
  tags.prepare_maker_note();
  tags.set_number(EXIF_IFD_0, EXIF_TAG_ORIENTATION, 1);
  // These describe how the old file stored its pixels and colours.
  constexpr auto icc_profile = static_cast<ExifTag>(0x8773);
  for (const ExifTag tag :
       {EXIF_TAG_IMAGE_WIDTH, EXIF_TAG_IMAGE_LENGTH, EXIF_TAG_BITS_PER_SAMPLE, EXIF_TAG_COMPRESSION,
        EXIF_TAG_PHOTOMETRIC_INTERPRETATION, EXIF_TAG_SAMPLES_PER_PIXEL, EXIF_TAG_STRIP_OFFSETS,
        EXIF_TAG_STRIP_BYTE_COUNTS, EXIF_TAG_SUB_IFDS, EXIF_TAG_TRANSFER_FUNCTION,
        EXIF_TAG_WHITE_POINT, EXIF_TAG_PRIMARY_CHROMATICITIES, icc_profile})
    tags.remove(EXIF_IFD_0, tag);
  tags.remove(EXIF_IFD_EXIF, EXIF_TAG_GAMMA);
  if (tags.has_tags_in(EXIF_IFD_EXIF)) {
    tags.set_number(EXIF_IFD_EXIF, EXIF_TAG_COLOR_SPACE, 1);
    tags.set_number(EXIF_IFD_EXIF, EXIF_TAG_PIXEL_X_DIMENSION, size.width);
    tags.set_number(EXIF_IFD_EXIF, EXIF_TAG_PIXEL_Y_DIMENSION, size.height);
  }
  if (tags.has_tags_in(EXIF_IFD_INTEROPERABILITY)) {
    using namespace std::string_view_literals;
    tags.set(EXIF_IFD_INTEROPERABILITY, EXIF_TAG_INTEROPERABILITY_INDEX, EXIF_FORMAT_ASCII,
             "R98\0"sv);  // The name for sRGB.
  }
  return tags.save();
}

std::string exif_of_tiff(ImageInput& input) {
  constexpr int classic_tiff = 42;  // BigTIFF has wider directories.
  const std::string header = input.read_at(0, 8);
  ExifTags tags;
  tags.set_order(header.starts_with("MM") ? EXIF_BYTE_ORDER_MOTOROLA : EXIF_BYTE_ORDER_INTEL);
  if (header.size() < 8 || exif_get_short(as_unsigned(header) + 2, tags.order()) != classic_tiff)
    return {};
  const uint32_t first = exif_get_long(as_unsigned(header) + 4, tags.order());
  for (const auto& [ifd, offset] : copy_directory(input, first, EXIF_IFD_0, tags))
    copy_directory(input, offset, ifd, tags);
  return tags.is_empty() ? "" : tags.save();
}

}  // namespace warplens

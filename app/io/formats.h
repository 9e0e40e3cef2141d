#pragma once

#include "io/codecs/decoder.h"
#include "io/codecs/encoder.h"

namespace texelview::io {

/// What a format holds besides RGB.
enum Holds : unsigned {
    Alpha = 1,
    Grey = 2,
    /// Data as it is. Its encoder takes any number of channels.
    DataBands = 4,
    /// Any choice of a colour's channels.
    AnyChannels = 8,
    Profile = 16,
    ExifAndXmp = 32,
    Resolution = 64,
    Comment = 128,
    Texts = 256,
    Iptc = 512,
    GeoTags = 1024,
    ExrHeader = 2048,
    Lossy = 4096,
    OnlyLossy = 8192,
    ChromaChoice = 16384,
    /// Its encoder calls finishRows(). That pays where the disk, and not the encoding, takes the time.
    RowsInOrder = 32768,
    /// Frames of one size and type; also of any; and those of its own format only.
    Frames = 1 << 16,
    UnlikeFrames = 1 << 17,
    OwnFrames = 1 << 18,
    /// Layers by name, or further bands.
    Layers = 1 << 19,
    FurtherBands = 1 << 20,
    Timing = 1 << 21,
    /// See Calibration.
    Calibrated = 1 << 22,
};

/// A file's first 1,024 bytes.
struct FileStart {
    std::string_view bytes;

    bool has(std::size_t offset, std::string_view text) const {
        return offset <= bytes.size() && bytes.substr(offset).starts_with(text);
    }
};

/// All that is known of a format. Reading, writing, dialogs, folders and the clipboard ask this.
struct FileFormat {
    const char* name;
    const char* title;
    /// In lower case, the usual one first. The others are only read.
    QStringList extensions;
    QStringList otherExtensions;
    bool (*sniff)(FileStart start);
    std::function<OpenDecoder> open;

    struct Output {
        Encode* write = nullptr;
        /// A bit for each texel::Depth.
        unsigned depths = 0;
        unsigned features = 0;
        /// Measured, at its most demanding setting.
        int workingBytesPerPixel = 0;
        int maxSide = texel::maxSide;
        std::int64_t maxPixels = texel::maxPixels;
    } output;

    /// Its media type, and its place among those that are taken from the clipboard.
    std::pair<const char*, int> clipboard;
    /// See standInExtension(), usualExtensions() and FileInfo.
    const char* standIn = "tif";
    bool isUsual = true;
    int framesPerRun = 1;
    bool isVideo = false;

    bool holds(Holds feature) const { return (output.features & feature) != 0; }
    /// OpenEXR's integers are not colour.
    bool holds(texel::Depth depth, bool isData) const {
        return (output.depths >> int(depth) & 1) != 0 &&
               (isData || depth != texel::Depth::U32 || !holds(ExrHeader));
    }
};

/// In the order in which they are sniffed, and offered.
const std::vector<FileFormat>& fileFormats();

const FileFormat& formatOf(FileStart start);
/// Also tells a camera's raw file from the TIFF that it is built on. Raw planes are known by their extension,
/// or with `mayBePlanes` by being nothing else.
const FileFormat& formatOf(const InputFile& source, const QString& extension, bool mayBePlanes = false);

} // namespace texelview::io

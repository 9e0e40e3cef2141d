#include "io/formats.h"
#include "io/codecs/video/containers.h"

#include "io/codecs/module/module_decoder.h"
#include "io/codecs/tiff/tiff_pages.h"
#include "io/image_file.h"

#include <QMap>
#include <QtEndian>

#include <isa-l/igzip_lib.h>

namespace texelview::io {
namespace {

using namespace std::string_view_literals;
using enum texel::Depth;

bool startsWithAny(FileStart file, std::initializer_list<std::string_view> starts) {
    return std::ranges::any_of(starts, [&](std::string_view start) { return file.has(0, start); });
}

/// Whether the file starts with a box that lists one of the brands.
bool hasBrand(FileStart file, std::initializer_list<std::string_view> brands) {
    const std::string_view start = file.bytes;
    if (start.size() < 12 || start.substr(4, 4) != "ftyp")
        return false;
    const auto box = start.substr(0, qFromBigEndian<quint32>(start.data()));
    for (std::size_t at = 8; at < box.size(); at += 4)
        if (std::ranges::count(brands, box.substr(at, 4)) > 0)
            return true;
    return false;
}

bool isNetpbm(FileStart file, std::string_view kinds) {
    const std::string_view start = file.bytes;
    return start.size() > 2 && start[0] == 'P' && kinds.find(start[1]) != kinds.npos &&
           " \t\r\n#"sv.find(start[2]) != kinds.npos;
}

/// Its first 128 bytes may be anything, a TIFF header included.
bool isDicom(FileStart file) {
    return file.has(128, "DICM") && !startsWithAny(file, {"\xff\xd8", "P", "BM", "\x93NUMPY"});
}

bool isCameraRaw(FileStart file) {
    return startsWithAny(file, {"FUJIFILM", "IIRO", "IIRS", "MMOR", "IIU\0"sv, "\0MRM"sv, "FOVb"}) ||
           file.has(4, "ftypcrx ") || file.has(6, "HEAPCCDR") ||
           (file.has(0, "II*") && (file.has(8, "CR\2") || file.has(8, "IIII")));
}

bool isZippedFits(FileStart file) {
    if (!file.has(0, "\x1f\x8b"))
        return false;
    std::string packed(file.bytes);
    std::string start(9, 0);
    const auto state = std::make_unique<inflate_state>();
    isal_inflate_init(state.get());
    state->crc_flag = ISAL_GZIP;
    state->next_in = reinterpret_cast<std::uint8_t*>(packed.data());
    state->avail_in = std::uint32_t(packed.size());
    state->next_out = reinterpret_cast<std::uint8_t*>(start.data());
    state->avail_out = std::uint32_t(start.size());
    isal_inflate(state.get());
    return start == "SIMPLE  =";
}

/// TGA has no signature, so it is asked last.
bool mayBeTarga(FileStart file) {
    const std::string_view start = file.bytes;
    if (start.size() < 18)
        return false;
    const auto isOneOf = [&](int offset, std::initializer_list<int> values) {
        return std::ranges::count(values, start[offset]) > 0;
    };
    const bool isIndexed = start[1] == 1 && isOneOf(2, {1, 9}) && isOneOf(7, {15, 16, 24, 32});
    return (isIndexed || (isOneOf(1, {0, 1}) && isOneOf(2, {2, 3, 10, 11}))) &&
           isOneOf(16, {8, 15, 16, 24, 32}) && start.substr(12, 2) != "\0\0"sv &&
           start.substr(14, 2) != "\0\0"sv;
}

template <typename... Depths>
constexpr unsigned setOf(Depths... depths) {
    return ((1U << unsigned(depths)) | ...);
}

/// Read in a process of its own, by the plugin of that name. It is recognised here, so that the module's
/// absence can be explained.
FileFormat inModule(const char* plugin, FileFormat format, SizeCheck* checkSize = nullptr) {
    format.open = [=, title = format.title](const InputFile& source, const ReadOptions& options) {
        if (checkSize)
            checkSize(source);
        return openThroughModule(plugin, title, source, options);
    };
    format.isUsual = false;
    // A start of the module takes as long as so many frames.
    format.framesPerRun = 64;
    return format;
}

FileFormat asVideo(const Container& container, FileFormat format) {
    format.open = [container](const InputFile& source, const ReadOptions& options) {
        return openVideo(container, source, options);
    };
    format.output.features = Frames;
    format.standIn = "png";
    format.isUsual = false;
    format.isVideo = true;
    format.framesPerRun = 1024;
    return format;
}

const FileFormat& formatNamed(std::string_view name) {
    return *std::ranges::find(fileFormats(), name, &FileFormat::name);
}

QStringList extensionsWhere(bool (*isWanted)(const FileFormat&)) {
    QStringList extensions;
    for (const FileFormat& format : fileFormats())
        if (isWanted(format))
            extensions << format.extensions << format.otherExtensions;
    return extensions;
}

} // namespace

// clang-format off
const std::vector<FileFormat>& fileFormats() {
    constexpr unsigned everyDepth = ~0U;
    constexpr unsigned photo = Profile | ExifAndXmp;
    static const std::vector<FileFormat> formats{
        {"png", "PNG", {"png"}, {"apng"}, [](FileStart f) { return f.has(0, "\x89PNG"); }, openPng,
         {writePng, setOf(U8, U16), photo | Alpha | Grey | Resolution | Comment | Texts | Iptc | OwnFrames | Timing}, {"image/png", 2}},
        {"jpeg", "JPEG", {"jpg", "jpeg"}, {"jpe", "jfif", "mpo"}, [](FileStart f) { return f.has(0, "\xff\xd8\xff"); },
         openJpeg, {writeJpeg, setOf(U8), photo | Grey | Resolution | Comment | Iptc | Lossy | OnlyLossy | ChromaChoice,
         0, 65500}, {"image/jpeg", 8}},
        inModule("dicom", {"dicom", "DICOM", {"dcm"}, {}, isDicom, {}, {.features = Frames}}),
        inModule("raw", {"raw", "camera raw", {"dng", "cr2", "cr3", "crw", "nef", "nrw", "arw", "srf", "sr2", "raf",
                 "orf", "rw2", "rwl", "pef", "srw", "erf", "mrw", "3fr", "iiq", "kdc", "dcr", "x3f"}, {}, isCameraRaw}),
        {"tiff", "TIFF", {"tif", "tiff"}, {},
         [](FileStart f) { return startsWithAny(f, {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}); }, openTiff,
         {writeTiff, everyDepth, photo | Alpha | Grey | DataBands | Resolution | Iptc | GeoTags | RowsInOrder |
                                 Frames | UnlikeFrames | FurtherBands | Calibrated},
         {"image/tiff", 3}},
        {"webp", "WebP", {"webp"}, {}, [](FileStart f) { return f.has(0, "RIFF") && f.has(8, "WEBP"); }, openWebp,
         {writeWebp, setOf(U8), photo | Alpha | Lossy | Frames | Timing, 24, 16383}, {"image/webp", 7}},
        {"avif", "AVIF", {"avif"}, {}, [](FileStart f) { return hasBrand(f, {"avif", "avis"}); }, openAvif,
         {writeAvif, setOf(U8, U16), photo | Alpha | Grey | Lossy | ChromaChoice | Frames | Timing, 36, 32768, 16384 * 16384},
         {"image/avif", 5}},
        {"heic", "HEIC", {"heic", "heif", "hif"}, {},
         [](FileStart f) { return hasBrand(f, {"heic", "heix", "heim", "heis", "hevc", "hevx", "mif1"}); }, openHeic,
         {}, {"image/heif", 6}, "jpg"},
        {"jxl", "JPEG XL", {"jxl"}, {}, [](FileStart f) { return startsWithAny(f, {"\xff\x0a", "\0\0\0\x0cJXL "sv}); },
         openJxl, {writeJxl, setOf(U8, U16, F32), photo | Alpha | Grey | Lossy, losslessJxlBytesPerPixel},
         {"image/jxl", 4}},
        {"bmp", "BMP", {"bmp"}, {}, [](FileStart f) { return f.has(0, "BM") && f.has(15, "\0\0\0"sv); }, openBmp,
         {writeBmp, setOf(U8), Profile | Alpha | Resolution, 0, texel::maxSide, 1'000'000'000}, {"image/bmp", 10}},
        {"gif", "GIF", {"gif"}, {}, [](FileStart f) { return startsWithAny(f, {"GIF87a", "GIF89a"}); }, openGif, {.features = Frames}, {"image/gif", 9}, "png"},
        {"pnm", "PNM", {"pnm", "pbm", "pgm", "ppm", "pam"}, {}, [](FileStart f) { return isNetpbm(f, "1234567"); },
         openPnm},
        {"pfm", "PFM", {"pfm"}, {}, [](FileStart f) { return isNetpbm(f, "Ff"); }, openPnm,
         {writePfm, setOf(F32), Profile | Grey}},
        {"exr", "OpenEXR", {"exr"}, {}, [](FileStart f) { return f.has(0, "v/1\x01"); }, openExr,
         {writeExr, setOf(F16, F32, U32), Profile | Alpha | Grey | DataBands | AnyChannels | ExrHeader | Layers},
         {"image/x-exr", 1}},
        {"hdr", "Radiance HDR", {"hdr"}, {}, [](FileStart f) { return startsWithAny(f, {"#?RADIANCE", "#?RGBE"}); },
         openRadiance},
        {"npy", "NumPy", {"npy"}, {}, [](FileStart f) { return f.has(0, "\x93NUMPY"); }, openNpy,
         {writeNpy, everyDepth, Alpha | Grey | DataBands | AnyChannels | Frames | FurtherBands}, {}, "tif", false},
        {"npz", "NumPy archive", {"npz"}, {}, [](FileStart f) { return startsWithAny(f, {"PK\3\4", "PK\5\6"}); }, openNpz,
         {.features = Frames}, {}, "npy", false},
        {"flo", "Middlebury flow", {"flo"}, {}, [](FileStart f) { return f.has(0, "PIEH"); }, openFlo, {}, {}, "npy", false},
        inModule("fits", {"fits", "FITS", {"fits", "fit", "fts"}, {"fz"}, [](FileStart f) { return f.has(0, "SIMPLE  =") || isZippedFits(f); },
                          {}, {.features = Frames}}),
        inModule("dds", {"dds", "DDS", {"dds"}, {}, [](FileStart f) { return f.has(0, "DDS "); }}, checkDdsSize),
        inModule("dpx", {"dpx", "DPX", {"dpx"}, {}, [](FileStart f) { return startsWithAny(f, {"SDPX", "XPDS"}); }},
                 checkDpxSize),
        inModule("psd", {"psd", "PSD", {"psd", "psb"}, {}, [](FileStart f) { return f.has(0, "8BPS"); }}, checkPsdSize),
        inModule("jpeg2000", {"jp2", "JPEG 2000", {"jp2", "j2k", "j2c"}, {},
                 [](FileStart f) { return startsWithAny(f, {"\0\0\0\x0cjP  "sv, "\xff\x4f\xff\x51"}); }}, checkJpeg2000Size),
        asVideo(mp4Container, {"mp4", "MP4 or MOV", {"mp4", "mov", "m4v"}, {}, [](FileStart f) { return isMp4(f.bytes); }}),
        asVideo(matroskaContainer, {"matroska", "Matroska or WebM", {"mkv", "webm"}, {}, [](FileStart f) { return f.has(0, "\x1a\x45\xdf\xa3"); }}),
        asVideo(aviContainer, {"avi", "AVI", {"avi"}, {}, [](FileStart f) { return f.has(0, "RIFF") && f.has(8, "AVI "); }}),
        asVideo(transportContainer, {"mpegts", "MPEG-TS", {"ts", "m2ts", "mts"}, {}, [](FileStart f) { return transportPacketBytes(f.bytes) > 0; }}),
        asVideo(y4mContainer, {"y4m", "Y4M", {"y4m"}, {}, [](FileStart f) { return f.has(0, "YUV4MPEG2"); }}),
        asVideo(ivfContainer, {"ivf", "IVF", {"ivf"}, {}, [](FileStart f) { return f.has(0, "DKIF"); }}),
        asVideo(bareContainer("h264"), {"h264", "H.264", {"h264", "264", "avc"}, {}, [](FileStart f) { return bareCodecOf(f.bytes) == "h264"; }}),
        asVideo(bareContainer("hevc"), {"hevc", "HEVC", {"hevc", "h265", "265"}, {}, [](FileStart f) { return bareCodecOf(f.bytes) == "hevc"; }}),
        asVideo(bareContainer("obu"), {"av1", "AV1", {"obu"}, {}, [](FileStart f) { return bareCodecOf(f.bytes) == "obu"; }}),
        asVideo(bareContainer("mpegvideo"), {"mpeg2", "MPEG-2", {"m2v"}, {}, [](FileStart f) { return bareCodecOf(f.bytes) == "mpegvideo"; }}),
        asVideo(bareContainer("m4v"), {"mpeg4", "MPEG-4", {}, {}, [](FileStart f) { return bareCodecOf(f.bytes) == "m4v"; }}),
        asVideo(rawContainer, {"yuv", "raw video", {"yuv"}, {}, [](FileStart) { return false; }}),
        inModule("targa", {"tga", "TGA", {"tga"}, {}, mayBeTarga}, checkTargaSize),
    };
    return formats;
}
// clang-format on

const FileFormat& formatOf(FileStart start) {
    if (start.bytes.empty())
        throw texel::Error("the file is empty");
    for (const FileFormat& format : fileFormats())
        if (format.sniff(start))
            return format;
    if (namesOtherFiles(start.bytes))
        throw texel::Error("it names other files or addresses, as a playlist does, and only the file that is "
                           "given is opened");
    throw texel::Error("not an image in a format that Texelview reads");
}

const FileFormat& formatOf(const InputFile& source, const QString& extension, bool mayBePlanes) {
    if (source.isFolder())
        return formatNamed("dicom");
    const std::string start = source.bytes(0, std::min<std::int64_t>(source.size(), 1024)).toStdString();
    const auto hasItsSignature = [&](const FileFormat& each) {
        return each.name != "tga"sv && each.sniff({start});
    };
    if (!start.empty() &&
        (extension == "yuv" || (mayBePlanes && std::ranges::none_of(fileFormats(), hasItsSignature))))
        return formatNamed("yuv");
    const FileFormat& format = formatOf(FileStart{start});
    const bool isRaw = format.name == "tiff"sv && holdsSensorData(source);
    return isRaw ? formatNamed("raw") : format;
}

const std::vector<OutputFormat>& outputFormats() {
    static const auto formats = [] {
        std::vector<OutputFormat> all;
        for (const FileFormat& each : fileFormats())
            if (each.output.write)
                all.push_back({each.extensions, each.title, each.holds(Lossy), !each.holds(OnlyLossy),
                               each.holds(ChromaChoice)});
        return all;
    }();
    return formats;
}

const OutputFormat* outputFormatFor(const QString& extension) {
    const auto found = std::ranges::find_if(
        outputFormats(), [&](const OutputFormat& format) { return format.extensions.contains(extension); });
    return found == outputFormats().end() ? nullptr : &*found;
}

PartsHeld partsHeld(const QString& name, const FileInfo& of) {
    const auto format = std::ranges::find_if(fileFormats(), [&](const FileFormat& each) {
        return name == each.name || each.extensions.contains(name);
    });
    if (format == fileFormats().end())
        return {};
    // The further pictures of these are other views of one moment.
    const bool areFrames = of.format != "jpeg" && of.format != "heic";
    // Beside further bands, colour must be as it is stored.
    const bool areBands = of.layersAreBands && !of.isConverted && of.pixelFormat.storedWhite == 0;
    return {areFrames && (format->holds(Frames) || (format->holds(OwnFrames) && of.format == format->name)),
            format->holds(UnlikeFrames),
            (format->holds(Layers) && !of.layersAreApart) || (format->holds(FurtherBands) && areBands)};
}

QStringList writableExtensions() {
    QStringList extensions;
    for (const OutputFormat& format : outputFormats())
        extensions << format.extensions;
    return extensions;
}

QStringList readableExtensions() {
    return extensionsWhere([](const FileFormat&) { return true; });
}

QStringList usualExtensions() {
    return extensionsWhere([](const FileFormat& format) { return format.isUsual; });
}

QStringList videoExtensions() {
    return extensionsWhere([](const FileFormat& format) { return format.isVideo; });
}

bool isVideo(const Path& path, const ReadOptions& options) {
    try {
        return std::filesystem::is_regular_file(path.native()) &&
               formatOf(InputFile(path, {}), path.extension(), options.raw.has_value()).isVideo;
    } catch (const std::exception&) {
        // Reported when it is read.
        return false;
    }
}

QString standInExtension(const QString& extension) {
    const auto found = std::ranges::find_if(
        fileFormats(), [&](const FileFormat& each) { return each.extensions.contains(extension); });
    return found == fileFormats().end() ? "tif" : found->standIn;
}

QString losslessExtension(const texel::Format& format) {
    if (format.isData())
        return format.channels == 1 && !format.noData ? "npy" : "tif";
    return format.depth == F32 ? "exr" : format.depth < F32 ? "png" : "tif";
}

QStringList clipboardTypes() {
    QMap<int, QString> types;
    for (const FileFormat& format : fileFormats())
        if (const auto& [type, place] = format.clipboard; type)
            types[place] = type;
    return types.values();
}

} // namespace texelview::io

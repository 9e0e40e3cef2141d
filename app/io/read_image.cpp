#include "io/codecs/input_color.h"
#include "io/codecs/jpeg/jpeg_turning.h"
#include "io/codecs/sweep.h"
#include "io/codecs/upright.h"
#include "io/folder.h"
#include "io/formats.h"
#include "io/image_file.h"
#include "io/metadata/calibration.h"
#include "io/metadata/exif.h"
#include "io/support/owned.h"
#include "io/support/recast.h"
#include <QScopeGuard>

#include <QtEndian>

#include <sys/mman.h>

#include <cstdio>
#include <cstring>

namespace texelview::io {
namespace {

/// So that an endless one does not fill the disk.
void checkPipe(std::string_view start, std::int64_t count) {
    formatOf(FileStart{start});
    if (count > texel::maxPixels * 17)
        throw texel::Error("the pipe holds more than the largest image would");
}

std::string describe(const FileFormat& reader, const Damaged& damage) {
    return std::string("the ") + reader.title + " file is damaged: " + damage.what();
}

texel::Rect shownArea(const Header& header) {
    return header.crop.empty() ? texel::Rect::of(header.size) : header.crop;
}

texel::Size uprightSize(const Header& header) {
    const auto area = shownArea(header);
    return header.orientation >= 5 ? texel::Size{area.height, area.width} : area.size();
}

void describePixels(FileInfo& info, const texel::Format& format) {
    info.pixelFormat = format;

    if (info.channelNames.isEmpty())
        for (const int channel : format.ownChannels())
            info.channelNames << QString::fromStdString(format.nameOf(channel));
}

Axes axesOf(const Header& header, bool isData) {
    const Metadata& metadata = header.metadata;
    if (!metadata.axes.empty())
        return metadata.axes;
    Axes axes = axesDescribed(metadata.calibration.value_or(Calibration{}), header.frameCount);
    Axis& down = axes.end()[-2];
    Axis& across = axes.back();
    if (axes[0].letter == 'N' && metadata.milliseconds)
        axes[0].letter = 'T';
    // No print is so fine, but a microscope may give its scale in no other way.
    if (const auto& dots = metadata.dotsPerInch;
        isData && across.spacing == 0 && dots && std::min(dots->width(), dots->height()) >= 5000) {
        down = {'Y', 1, false, 25400 / dots->height(), "µm"};
        across = {'X', 1, false, 25400 / dots->width(), "µm"};
    }
    if (header.orientation >= 5) {
        std::swap(down, across);
        std::swap(down.letter, across.letter);
    }
    return axes;
}

/// Another kind of file can only have its frames' axes renamed.
void renameAxes(FileInfo& info, const QString& letters) {
    if (letters.isEmpty() || info.axesOrigin != AxesOrigin::File)
        return;
    const auto stacked = std::ssize(frameAxesOf(info.axes));
    if (letters.mid(stacked) != lettersOf(info.axes).mid(stacked)) {
        if (stacked > 0)
            info.remarks
                << Text::tr("Its axes stay %1, which %2 do not fit.").arg(lettersOf(info.axes), letters);
        return;
    }
    for (int i = 0; i < stacked; ++i)
        if (info.axes[i].letter != letters[i])
            info.axes[i] = {letters[i].toLatin1(), info.axes[i].length, true};
}

FileInfo headerInfo(const Header& header, const InputColor& color, const FileFormat& reader,
                    const InputFile& source, const ReadOptions& options) {
    const texel::Depth own = header.sampleDepth.value_or(header.depth);
    const texel::Size size = uprightSize(header);
    FileInfo info{.size = size,
                  .windows = {header.metadata.displayWindow,
                              {header.origin.x, header.origin.y, size.width, size.height}},
                  .format = reader.name,
                  .profile = color.profileName(),
                  .frameCount = header.frameCount,
                  .axes = axesOf(header, color.format().isData()),
                  .axesOrigin = header.metadata.axesOrigin,
                  .layers = header.layers,
                  .layer = header.layer,
                  .layersAreBands = header.layersAreBands,
                  .layersAreApart = header.layersAreApart,
                  .sampleDepth = own,
                  .sampleType = header.metadata.isBoolean ? "bool" : nameOf(own),
                  .isIndexed = header.isIndexed,
                  .isConverted = color.isConverted(),
                  .remarks = header.remarks,
                  .tile = header.orientation == 1 ? header.tile : texel::Size{},
                  .framesPerRun = reader.framesPerRun,
                  .fileBytes = source.isFolder() ? 0 : source.size(),
                  .video = header.video};
    if (header.model == ColorModel::Cmyk && !color.format().isData())
        info.channelNames = QStringList{"C", "M", "Y", "K", "A"}.first(4 + header.hasAlpha);
    if (!header.iccProfile.isEmpty() && !color.format().isData() && !color.usesProfile())
        info.remarks << Text::tr("Its colour profile is broken or for other channels, and was not used.");
    describePixels(info, color.format());
    completeAxes(info, header.bandCount);
    renameAxes(info, options.axes);
    return info;
}

/// Decodes again over a blank image. Whole files, by far the most, are thus spared the blanking.
bool salvage(ImageDecoder& decoder, DecodeTarget& canvas) {
    constexpr std::int64_t cheapToBlank = 1 << 27;
    if (!canvas.holdsPixels() && canvas.image.size().pixels() > cheapToBlank)
        return false;
    withSampleType(decoder.header().depth, [&]<typename Sample>(Sample) {
        using Pixel = std::array<Sample, 4>;
        const Pixel blank{0, 0, 0, decoder.header().hasAlpha ? Sample(0) : opaque<Sample>};
        if (decoder.header().channels)
            std::memset(canvas.image.row(0), 0, canvas.image.bytes());
        else
            std::fill_n(canvas.image.row<Pixel>(0), canvas.image.size().pixels(), blank);
    });
    canvas.salvaging = true;
    try {
        decoder.decode(canvas);
        return true;
    } catch (const Damaged&) {
        return canvas.holdsPixels();
    }
}

void addMetadata(Description& file, const Header& header, const InputColor& color) {
    file.metadata = header.metadata;
    file.metadata.axes = file.info.axes;
    file.metadata.iccProfile = color.keptProfile();
    file.metadata.wasData = color.format().isData();
    file.metadata.fields = exifFields(header.metadata.exif) + header.metadata.fields + header.metadata.texts;
    if (auto& resolution = file.metadata.dotsPerInch; resolution && header.orientation >= 5)
        resolution->transpose();
    if (header.orientation >= 5) {
        file.metadata.pixelAspect = 1 / file.metadata.pixelAspect;
        if (file.metadata.calibration)
            file.metadata.calibration->isTransposed = true;
    }
    // HEIC is turned by its library, and only Exif still tells of that.
    if (header.orientation != 1 || exifOrientation(header.metadata.exif) != 1)
        file.metadata.changes.geometry = Geometry::Moved;
    file.metadata.changes.hasOtherColorSpace = color.isConverted();
}

/// A stream may change its size or its format on the way.
void takeVideo(ImageFile& file, const DecodedVideo& decoded, const ReadOptions& options) {
    const texel::VideoFrame& frame = *decoded.frame;
    file.video = decoded.frame;
    file.moment = decoded.moment;
    file.info.size = texel::resultSize(frame.planes()[0].size(), frame.coding().upright);
    file.info.windows.data = texel::Rect::of(file.info.size);
    file.info.pixelFormat = frame.coding().format;
    if (!options.engine)
        file.image = frame.engine().download(frame.picture()).frozen();
}

/// The whole tiles that hold a region.
texel::Rect tilesAround(texel::Rect region, const FileInfo& info) {
    if (info.tile.pixels() == 0)
        throw texel::Error("it has no tiles, and can only be read whole");
    const auto [width, height] = info.tile;
    texel::checkedRegion(region, info.size);
    const texel::Point corner{region.x / width * width, region.y / height * height};
    return texel::intersection({corner.x, corner.y, (region.right() - corner.x + width - 1) / width * width,
                                (region.bottom() - corner.y + height - 1) / height * height},
                               texel::Rect::of(info.size));
}

} // namespace

struct OpenFile {
    OpenFile(const Path& file, const std::stop_token& stop)
        : source(file, checkPipe, stop, file.isFolder() && holdsOnlyDicom(file)),
          extension(file.extension()) {}

    /// Runs `work` with the decoder at the frame, and with the errors that both kinds of reading share.
    template <typename Work>
    auto at(const ReadOptions& options, Work work) {
        if (!reader || options.raw != raw)
            reader = &formatOf(source, extension, options.raw.has_value());
        // It is only kept if all goes well, but for a video's, which is costly to start.
        std::unique_ptr<ImageDecoder> current = std::move(decoder);
        const auto keepVideo = qScopeGuard([&] {
            if (current && current->header().video)
                decoder = std::move(current);
        });
        try {
            const std::tuple part{Part::of(options), options.salvage, options.shrink};
            const bool isReady = current && undecoded == part;
            undecoded.reset();
            // Some decoders choose between colours and indices when they open.
            if (!isReady && (!current || options.takenAs != takenAs || options.axes != axes ||
                             options.raw != raw || !current->select(options)))
                current = reader->open(source, options);
            takenAs = options.takenAs;
            axes = options.axes;
            raw = options.raw;
            frameIndex(options, current->header().frameCount);
            layerIndex(options, current->header().layers);
            if (!options.salvage)
                current->checkLength();
            auto result = work(*current);
            source.checkUnchanged();
            decoder = std::move(current);
            if constexpr (std::is_same_v<decltype(result), FileInfo>)
                undecoded = part;
            return result;
        } catch (const Damaged& damage) {
            source.checkUnchanged();
            throw texel::Error(describe(*reader, damage));
        }
    }

    ImageFile decode(ImageDecoder& from, const ReadOptions& options) {
        const Header& header = from.header();
        const InputColor color(header, options.takenAs);
        ImageFile file{{headerInfo(header, color, *reader, source, options)}};
        if (header.video && !color.format().isData()) {
            takeVideo(file, from.decodeVideo(options), options);
            addMetadata(file, header, color);
            return file;
        }
        DecodeTarget target(options);
        target.advance(0);
        target.area = options.region ? tilesAround(*options.region, file.info) : texel::Rect::of(header.size);
        try {
            fill(target, from);
        } catch (const Damaged& damage) {
            if (!options.salvage || !salvage(from, target))
                throw;
            file.damage = QString::fromStdString(describe(*reader, damage)).simplified();
        }
        file.image =
            upright(color.convert(target), header.orientation, header.crop).withOrigin(header.origin);
        if (const auto& part = options.region)
            file.image =
                file.image.withOrigin({target.area.x, target.area.y})
                    .part({part->x - target.area.x, part->y - target.area.y, part->width, part->height})
                    .clone();
        file.info.remarks << target.remarks;
        describePixels(file.info, file.image.format());
        target.image = {};
        file.image = std::move(file.image).frozen();
        file.nonFinitePixels = countNonFinite(file.image);
        addMetadata(file, header, color);
        target.advance(1);
        return file;
    }

    void fill(DecodeTarget& target, ImageDecoder& from) {
        const Header& header = from.header();
        const ReadOptions& options = target.options();
        const Part picture{options.frame, {}, options.takenAs};
        if (auto ready = ahead.extract(header.layer); ready && picture == aheadOf && !options.region) {
            target.image = std::move(ready.mapped());
            return;
        }
        ahead.clear();
        target.image = texel::Image(
            target.area.size(),
            {.depth = header.depth, .hasAlpha = header.hasAlpha, .channels = header.channels.value_or(4)});
        from.decode(target);
        ahead = std::move(target.laterLayers);
        aheadOf = picture;
    }

    const InputFile source;
    const QString extension;
    const FileFormat* reader = nullptr;
    std::unique_ptr<ImageDecoder> decoder;
    /// The layers that were decoded with the last, and their frame.
    std::map<QString, texel::Image> ahead;
    Part aheadOf;
    TakenAs takenAs = TakenAs::ByFile;
    QString axes;
    std::optional<RawVideo> raw;
    /// The part whose header the decoder has just read, so that its pixels need no second opening.
    std::optional<std::tuple<Part, bool, int>> undecoded;
};

ImageReader::ImageReader(const Path& path, const std::stop_token& stop)
    : path_(path), state_(namingFile(path, [&] { return std::make_shared<OpenFile>(path, stop); })) {}

FileInfo ImageReader::info(const ReadOptions& options) {
    return namingFile(path_, [&] {
        return state_->at(options, [&](const ImageDecoder& decoder) {
            return headerInfo(decoder.header(), InputColor(decoder.header(), options.takenAs),
                              *state_->reader, state_->source, options);
        });
    });
}

ImageFile ImageReader::read(const ReadOptions& options) {
    return namingFile(path_, [&] {
        return state_->at(options, [&](ImageDecoder& decoder) { return state_->decode(decoder, options); });
    });
}

std::optional<BandedPicture> ImageReader::banded(const ReadOptions& options) {
    const FileInfo described = info(options);
    if (!state_->decoder->canSweep() || options.salvage || options.region)
        return {};
    const Header& header = state_->decoder->header();
    BandedPicture picture{{described}, header.orientation >= 5};
    addMetadata(picture.description, header, InputColor(header, options.takenAs));
    return picture;
}

QStringList ImageReader::readBands(const ReadOptions& options,
                                   const std::function<void(const texel::Image&)>& take) {
    return state_->at(options, [&](ImageDecoder& decoder) { return sweepInBands(decoder, options, take); });
}

std::optional<UndecodedJpeg> ImageReader::undecodedJpeg(const ReadOptions& options) {
    const FileInfo described = info(options);
    const Header& header = state_->decoder->header();
    const std::map<int, int> turns{{1, 0}, {3, 180}, {6, 90}, {8, 270}};
    if (described.format != "jpeg" || described.frameCount > 1 || described.isConverted ||
        described.pixelFormat.isData() || !header.isYCbCr || !turns.contains(header.orientation))
        return {};
    const InputColor color(header, TakenAs::ByFile);
    UndecodedJpeg jpeg{{described}, {}, turns.at(header.orientation)};
    jpeg.bytes = namingFile(path_, [&] { return state_->source.bytes(0, state_->source.size()); });
    addMetadata(jpeg.description, header, color);
    return jpeg.bytes.endsWith("\xff\xd9") ? std::optional(std::move(jpeg)) : std::nullopt;
}

EncodedImage ImageReader::turnedJpeg(Turn turn, const ReadOptions& read, const WriteOptions& write) {
    return namingFile(path_, [&] {
        return state_->at(read, [&](const ImageDecoder& decoder) {
            return io::turnedJpeg(state_->source, decoder.header(), turn, read, write);
        });
    });
}

QStringList ImageReader::unreadParts(const ReadOptions& options) {
    info(options);
    return namingFile(path_, [&] { return state_->decoder->unreadParts(); });
}

FileInfo readInfo(const Path& path, const ReadOptions& options) {
    return ImageReader(path, options.stop).info(options);
}

ImageFile readImage(const Path& path, const ReadOptions& options) {
    return ImageReader(path, options.stop).read(options);
}

ImageFile readImageFrom(const QByteArray& contents, const ReadOptions& options) {
    const Owned<std::FILE, std::fclose> file(allocated(fdopen(memfd_create("image", MFD_CLOEXEC), "w")));
    if (std::fwrite(contents.constData(), 1, contents.size(), file.get()) != std::size_t(contents.size()) ||
        std::fflush(file.get()) != 0)
        throw std::bad_alloc();
    OpenFile open("/proc/self/fd/" + std::to_string(fileno(file.get())), options.stop);
    return open.at(options, [&](ImageDecoder& decoder) { return open.decode(decoder, options); });
}

FileInfo infoOf(texel::Rect place, const texel::Format& format) {
    FileInfo info{.size = place.size(),
                  .windows = {.data = place},
                  .sampleDepth = format.depth,
                  .sampleType = nameOf(format.depth)};
    describePixels(info, format);
    completeAxes(info);
    return info;
}

void completeAxes(FileInfo& info, int bands) {
    Axes& axes = info.axes;
    if (axes.empty())
        axes = {{'Y'}, {'X'}};
    const int channels = bands > 0 ? bands : int(info.channelNames.size());
    const bool hasChannels = std::ranges::count(axes, false, &Axis::indexesFrames) > 2;
    if (channels > 1 && !hasChannels)
        axes.push_back({axisNamed(axes, 'C') ? 'S' : 'C'});
    for (Axis& axis : axes)
        if (!axis.indexesFrames)
            axis.length = axis.letter == 'Y'   ? info.size.height
                          : axis.letter == 'X' ? info.size.width
                                               : channels;
}

bool isSeriesFolder(const Path& path) {
    try {
        return path.isFolder() && holdsOnlyDicom(path) && readInfo(path).frameCount > 1;
    } catch (const texel::Error&) {
        // Its files are then taken singly, and each says what is wrong with it.
        return false;
    }
}

QStringList whatIsLeftUnread(const FileInfo& info, int frame) {
    QStringList sentences;
    if (info.layers.size() > 1)
        sentences << Text::tr("Only the layer %1 was read.").arg(info.layer);
    if (info.frameCount > 1)
        sentences << Text::tr("Only frame %1 of %2 was read.").arg(frame).arg(info.frameCount);
    return sentences + info.remarks;
}

} // namespace texelview::io

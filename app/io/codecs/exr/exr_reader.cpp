#include "io/codecs/exr/exr_layers.h"
#include "io/codecs/exr/exr_support.h"

#include <QtEndian>

#include <Iex.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfIO.h>
#include <ImfInputPart.h>
#include <ImfPartType.h>
#include <ImfRgbaFile.h>
#include <ImfStandardAttributes.h>
#include <ImfTiledInputPart.h>
#include <ImfVersion.h>

#include <algorithm>

namespace texelview::io {
namespace {

using Pixel = std::array<float, 4>;
class InputStream : public Imf::IStream {
public:
    explicit InputStream(const InputFile& source) : IStream(""), source_(source) {}

    bool read(char* data, int count) override {
        if (count < 0 || source_.readSome(std::int64_t(position_), data, count) != std::size_t(count)) {
            hitEnd_ = true;
            throw Iex::InputExc("early end of file");
        }
        position_ += count;
        return position_ < std::uint64_t(source_.size());
    }
    std::uint64_t tellg() override { return position_; }
    void seekg(std::uint64_t position) override { position_ = position; }

    template <typename Calls>
    void guard(Calls calls) {
        try {
            calls();
        } catch (const Iex::BaseExc& error) {
            // OpenEXR puts the file's name, which is empty here, before the cause.
            throw hitEnd_ ? Damaged::cutShort()
                          : Damaged(QString(error.what()).section("\"\". ", -1).toStdString());
        }
    }

private:
    const InputFile& source_;
    std::uint64_t position_ = 0;
    bool hitEnd_ = false;
};

texel::Size sizeOf(const Imf::Header& header) {
    const auto& window = header.dataWindow();
    return texel::checkedSize(1.0 + window.max.x - window.min.x, 1.0 + window.max.y - window.min.y);
}

/// Reads one channel of a part's first and last row, either of which may come last in the file.
void readEnds(Imf::MultiPartInputFile& file, int index) {
    Imf::InputPart part(file, index);
    const Imath::Box2i window = part.header().dataWindow();
    const auto channel = part.header().channels().begin();
    std::vector<float> row(sizeOf(part.header()).width);
    for (const int y : {window.min.y, window.max.y}) {
        Imf::FrameBuffer frame;
        frame.insert(channel.name(),
                     Imf::Slice::Make(Imf::FLOAT, row.data(), {{window.min.x, y}, {window.max.x, y}}, 0, 0,
                                      channel.channel().xSampling, channel.channel().ySampling));
        part.setFrameBuffer(frame);
        part.readPixels(y);
    }
}

/// Empty for a layer that is read as RGBA. Otherwise its channels are moved to the front.
std::optional<int> packChannels(ExrLayer& layer) {
    auto& names = layer.channels;
    if (!layer.holdsIntegers && !(layer.isGray && names[3].isEmpty()))
        return {};
    return int(std::stable_partition(names.begin(), names.end(), std::not_fn(&QString::isEmpty)) -
               names.begin());
}

void fillMissingChannels(const ExrLayer& layer, Pixel* begin, Pixel* end) {
    for (int c = 0; c < 4; ++c)
        if (layer.channels[c].isEmpty())
            for (Pixel* pixel = begin; pixel != end; ++pixel)
                (*pixel)[c] = c == 3 ? 1 : layer.isGray ? (*pixel)[0] : 0;
}

class ExrDecoder : public ImageDecoder {
public:
    ExrDecoder(const InputFile& source, const ReadOptions& options) : source_(source), stream_(source) {
        startExrThreads();
        stream_.guard([&] {
            checkSizes();
            open();
            layers_ = layersOf(*file_);
        });
        if (layers_.empty())
            throw Damaged("it has no channels");
        ExrDecoder::select(options);
    }

    bool select(const ReadOptions& options) override {
        header_ = {};
        for (const ExrLayer& layer : layers_)
            header_.layers += layer.name;
        layer_ = layers_[layerIndex(options, header_.layers)];
        header_.layer = layer_.name;
        stream_.guard([&] { describe(file_->header(layer_.part)); });
        return true;
    }

    /// Only the largest level of one part is shown, and the file ends with the smallest of the last.
    void checkLength() const override {
        // Each block of rows takes an offset and a heading, which newer versions only read when they must.
        if (!file_->header(layer_.part).hasTileDescription())
            source_.require(0, std::int64_t{16} * (header_.size.height / exrRowsAtOnce));
        const int last = file_->parts() - 1;
        const auto& header = file_->header(last);
        const bool hasLevels = header.hasTileDescription() && header.tileDescription().mode != Imf::ONE_LEVEL;
        if (isEndChecked_ || (last == layer_.part && !hasLevels) ||
            (header.hasType() && Imf::isDeepData(header.type())))
            return;
        isEndChecked_ = true;
        InputStream stream(source_);
        stream.guard([&] {
            Imf::MultiPartInputFile file(stream);
            if (!hasLevels)
                return readEnds(file, last);
            Imf::TiledInputPart part(file, last);
            const int x = part.numXLevels() - 1, y = part.numYLevels() - 1;
            float onlyPixel = 0;
            Imf::FrameBuffer frame;
            frame.insert(header.channels().begin().name(),
                         Imf::Slice::Make(Imf::FLOAT, &onlyPixel, part.dataWindowForLevel(x, y)));
            part.setFrameBuffer(frame);
            part.readTile(0, 0, x, y);
        });
    }

    void decode(DecodeTarget& canvas) override {
        // A file that has failed once keeps failing.
        if (canvas.salvaging)
            stream_.guard([&] { open(); });
        stream_.guard(
            [&] { layer_.isLuminanceChroma ? decodeLuminanceChroma(canvas) : decodeChannels(canvas); });
    }

private:
    void open() {
        stream_.seekg(0);
        file_ = std::make_unique<Imf::MultiPartInputFile>(stream_);
    }

    /// Opening a file takes memory in proportion to the sizes in its headers.
    void checkSizes() {
        int version = qFromLittleEndian<qint32>(source_.bytes(4, 4).constData());
        stream_.seekg(8);
        do {
            Imf::Header header;
            header.readFrom(stream_, version);
            sizeOf(header);
        } while (Imf::isMultiPart(version) && source_.bytes(std::int64_t(stream_.tellg()), 1).front() != 0);
    }

    void describe(const Imf::Header& header) {
        header_.size = sizeOf(header);
        header_.holdsNumbers = !layer_.isColor();
        header_.holdsLabels = layer_.name.contains("crypto", Qt::CaseInsensitive);
        // A lone Y is as often a depth map as a grey picture.
        header_.metadata.declaresColor = !layer_.isGray || !layer_.prefix.isEmpty() ||
                                         header.find("chromaticities") != header.end() ||
                                         header.find("colorInteropID") != header.end();
        header_.metadata.exrPrefix = layer_.prefix;
        if (file_->parts() > 1 && header.hasName())
            header_.metadata.exrPart = QString::fromStdString(header.name());
        header_.isData = layer_.holdsIntegers;
        header_.depth = header_.isData ? texel::Depth::U32 : texel::Depth::F32;
        header_.hasAlpha = header_.premultiplied = !header_.isData && !layer_.channels[3].isEmpty();
        header_.model = layer_.isGray ? ColorModel::Gray : ColorModel::Rgb;
        header_.channels = packChannels(layer_);
        const auto isHalf = [&](const QString& name) {
            return name.isEmpty() ||
                   header.channels()[QString(layer_.prefix + name).toStdString()].type == Imf::HALF;
        };
        if (std::ranges::all_of(layer_.channels, isHalf))
            header_.sampleDepth = texel::Depth::F16;
        const bool isRgb =
            layer_.channels[0] + layer_.channels[1] + layer_.channels[2] == "RGB" && !header_.isData;
        if (!isRgb && !layer_.isLuminanceChroma)
            std::ranges::transform(layer_.channels, header_.channelNames.begin(), &QString::toStdString);
        readAttributes(header, header_);
        if (header.hasType() && Imf::isDeepData(header.type())) {
            header_.remarks << Text::tr("Its deep samples are flattened.");
            header_.unreadParts << Text::tr("its deep samples");
        }
    }

    /// A part's channels are compressed together, so its later layers come for little more.
    std::vector<std::pair<ExrLayer, texel::Image>> layersToDecode(DecodeTarget& canvas) const {
        std::vector layers{std::pair(layer_, canvas.image)};
        const Imf::ChannelList& channels = file_->header(layer_.part).channels();
        for (auto each = channels.begin(); each != channels.end(); ++each)
            if (each.channel().xSampling * each.channel().ySampling != 1)
                return layers;
        for (ExrLayer layer : std::span(layers_).subspan(header_.layers.indexOf(layer_.name) + 1)) {
            if (layer.part != layer_.part || layer.isLuminanceChroma)
                continue;
            const texel::Depth depth = layer.holdsIntegers ? texel::Depth::U32 : texel::Depth::F32;
            if (const texel::Image image =
                    canvas.addLaterLayer(layer.name, depth, packChannels(layer).value_or(4)))
                layers.emplace_back(layer, image);
        }
        return layers;
    }

    void decodeChannels(DecodeTarget& canvas) {
        Imf::InputPart part(*file_, layer_.part);
        const auto window = part.header().dataWindow();
        auto layers = layersToDecode(canvas);
        Imf::FrameBuffer frame;
        for (auto& [layer, image] : layers)
            for (int c = 0; c < image.format().channels; ++c)
                if (!layer.channels[c].isEmpty())
                    frame.insert(QString(layer.prefix + layer.channels[c]).toStdString(),
                                 Imf::Slice::Make(layer.holdsIntegers ? Imf::UINT : Imf::FLOAT,
                                                  image.row<float>(0) + c, window,
                                                  image.format().pixelBytes(), image.rowBytes()));
        part.setFrameBuffer(frame);
        const int step = canvas.salvaging ? 1 : exrRowsAtOnce;
        for (int top = 0; top < header_.size.height; top += step) {
            const int bottom = std::min(top + step, header_.size.height);
            part.readPixels(window.min.y + top, window.min.y + (bottom - 1));
            for (auto& [layer, image] : layers)
                if (image.format().channels == 4)
                    fillMissingChannels(layer, image.row<Pixel>(top), image.row<Pixel>(bottom));
            canvas.finishedRows(bottom);
        }
    }

    /// Only this interface rebuilds RGB from subsampled chroma. Such files are always half floats.
    void decodeLuminanceChroma(DecodeTarget& canvas) {
        if (layer_.part != 0)
            throw unsupported("subsampled chroma beyond a file's first part");
        InputStream stream(source_);
        Imf::RgbaInputFile file(stream, layer_.prefix.left(layer_.prefix.size() - 1).toStdString());
        std::vector<Imf::Rgba> row(header_.size.width);
        const auto origin = file.dataWindow().min;
        file.setFrameBuffer(row.data() - origin.x, 1, 0);
        for (int y = 0; y < header_.size.height; ++y) {
            file.readPixels(origin.y + y);
            std::ranges::transform(row, canvas.image.row<Pixel>(y), [](const Imf::Rgba& p) {
                return Pixel{p.r, p.g, p.b, p.a};
            });
            canvas.finishedRows(y + 1);
        }
    }

    const InputFile& source_;
    InputStream stream_;
    std::unique_ptr<Imf::MultiPartInputFile> file_;
    std::vector<ExrLayer> layers_;
    ExrLayer layer_;
    mutable bool isEndChecked_ = false;
};

} // namespace

std::unique_ptr<ImageDecoder> openExr(const InputFile& source, const ReadOptions& options) {
    return std::make_unique<ExrDecoder>(source, options);
}

} // namespace texelview::io

#include "io/codecs/module/module_decoder.h"

#include "io/codecs/bands.h"
#include "io/codecs/module/module_process.h"
#include "io/metadata/calibration.h"
#include "io/support/samples.h"
#include "module/protocol.h"

#include <QMap>

#include <numeric>

namespace texelview::io {
namespace {

class ModuleDecoder : public ImageDecoder {
public:
    ModuleDecoder(const char* plugin, const char* title, const InputFile& source, const ReadOptions& options)
        : module_(plugin, title, source), title_(title) {
        ModuleDecoder::select(options);
    }

    bool select(const ReadOptions& options) override {
        header_ = {};
        module_.ask(std::max(options.frame - 1, 0), options.stop);
        QMap<QByteArray, QByteArray> said;
        for (auto message = module_.nextMessage(); message.first != "described";
             message = module_.nextMessage()) {
            const auto& [key, value] = message;
            if (key == "field")
                header_.metadata.fields.emplaceBack(QString(value).section('\t', 0, 0),
                                                    QString(value).section('\t', 1));
            else if (key == "unread")
                header_.remarks << remarkOn(value);
            else
                said[key] = value;
        }

        header_.metadata.hasHeaderFields = said.contains("header");
        isCutShort_ = said.contains("cut");
        // A PSD has layers, and camera raw a sensor's values; the module gives only what they come to.
        header_.unreadParts << Text::tr("what only a %1 file can hold").arg(title_);
        header_.frameCount = said["frames"].toInt();
        frameIndex(options, header_.frameCount);
        header_.size = texel::checkedSize(said["width"].toDouble(), said["height"].toDouble());
        header_.orientation = std::clamp(said["orientation"].toInt(), 1, 8);
        describeSamples(said, options);
        describeColor(said);
        describeValues(said);
        if (const double dots = said["dots"].toDouble(); dots > 0)
            header_.metadata.dotsPerInch = {dots, dots};
        return true;
    }

    void checkLength() const override {
        if (isCutShort_)
            throw Damaged::cutShort();
    }

    void decode(DecodeTarget& canvas) override {
        // Unless it knew that the file is short, it gives all its pixels or none.
        if (canvas.salvaging && !isCutShort_)
            throw Damaged("no part of it can be read");
        module_.ask(module::pixelsRequest, canvas.stop());
        module_.nextMessage();
        const auto [width, height] = header_.size;
        const int bytes = bytesPerSample(header_.depth);
        std::vector<std::byte> stored(std::size_t(width) * bandCount_ * bytes), chosen(stored.size());
        for (int y = 0; y < height; ++y) {
            module_.read(stored.data(), stored.size());
            gatherChannels(stored.data(), width, bytes, bandCount_, bands_,
                           header_.channels ? canvas.image.row(y) : chosen.data());
            if (!header_.channels)
                spreadToRgba(layout_, chosen.data(), width, canvas.image.row(y));
            canvas.finishedRows(y + 1);
        }
        if (!canvas.salvaging)
            checkLength();
    }

private:
    static QString remarkOn(const QByteArray& what) {
        return what == "levels"   ? Text::tr("Only the largest of its levels is read.")
               : what == "uneven" ? Text::tr("Its slices are not evenly spaced, so Z has no unit.")
               : what == "tables" ? Text::tr("Its tables are not read.")
               : what == "log"    ? Text::tr("Its logarithmic values are taken as sRGB.")
               : what == "raw"    ? Text::tr("It is developed with the camera's white balance, and its Exif "
                                                "data is not carried to an output.")
                                  : Text::tr("Its Exif, XMP and IPTC data are not carried to an output.");
    }

    void describeSamples(const QMap<QByteArray, QByteArray>& said, const ReadOptions& options) {
        const auto* traits =
            std::ranges::find(texel::sampleTraits, said["type"].toStdString(), &texel::SampleTraits::name);
        bandCount_ = said["channels"].toInt();
        if (traits == std::end(texel::sampleTraits) || bandCount_ < 1 || bandCount_ > 1024)
            throw unsupported("a picture of " + std::to_string(bandCount_) + " channels of " +
                              said["type"].toStdString());
        header_.depth = texel::Depth(traits - texel::sampleTraits);
        if (said.contains("half"))
            header_.sampleDepth = texel::Depth::F16;

        const int alpha = said["alpha"].toInt();
        layout_.colors = bandCount_ >= 3 && alpha != 1 ? 3 : 1;
        layout_.alpha = header_.hasAlpha = alpha >= layout_.colors && alpha < bandCount_;
        std::vector<int> color(layout_.colors);
        std::iota(color.begin(), color.end(), 0);
        if (layout_.alpha)
            color.push_back(alpha);
        const bool isData = said.contains("data") || header_.depth > texel::Depth::F32 ||
                            (layout_.colors == 1 && std::ssize(color) < bandCount_);
        bands_ = chooseBands(header_, isData ? std::vector<int>() : color, bandCount_, options);
        layout_.channels = int(bands_.size());
        layout_.bits = 8 * traits->bytes;
        layout_.type = traits->isFloat ? SampleType::Float : SampleType::Unsigned;
        header_.model = layout_.colors == 1 ? ColorModel::Gray : ColorModel::Rgb;
        header_.holdsNumbers = traits->isFloat && bandCount_ == 1;
        if (said.contains("data"))
            header_.declaredRange = rangeOfBits(said["bits"].toInt(), header_.depth);
        else if (!texel::isSignedInteger(header_.depth))
            header_.storedWhite = storedWhiteOf(said["bits"].toInt(), header_.depth);
    }

    void describeColor(const QMap<QByteArray, QByteArray>& said) {
        header_.iccProfile = said["profile"];
        if (texel::traitsOf(header_.depth).isFloat)
            return;
        if (said.contains("gamma"))
            header_.color = describeGamma(said["gamma"].toDouble(), {});
        else if (const auto named = describeNamedSpace(said["space"]);
                 named && (named->space != texel::ColorSpace{} || named->hdr != HdrEncoding::None))
            header_.color = named;
    }

    void describeValues(const QMap<QByteArray, QByteArray>& said) {
        const auto number = [&](const char* key) { return said[key].toDouble(); };
        if (said.contains("nodata"))
            header_.noData = number("nodata");
        if (number("window") > 0)
            header_.shownRange = {number("level") - number("window") / 2,
                                  number("level") + number("window") / 2};
        header_.isInverted = said.contains("inverted");
        const QSizeF pixel(number("across"), number("down"));
        if (number("aspect") > 0)
            header_.metadata.pixelAspect = number("aspect");
        if (number("milliseconds") > 0)
            header_.metadata.milliseconds = number("milliseconds");
        if (!said.contains("apart") || (pixel.isEmpty() && header_.frameCount == 1))
            return;
        const int times = number("milliseconds") > 0
                              ? header_.frameCount
                              : std::clamp(said["times"].toInt(), 1, header_.frameCount);
        header_.metadata.calibration =
            calibrationOf({{'T', times, true, number("milliseconds") / 1000, "s"},
                           {'Z', header_.frameCount / times, true, number("apart"), "mm"},
                           {'Y', 1, false, pixel.height(), "mm"},
                           {'X', 1, false, pixel.width(), "mm"}});
    }

    ModuleProcess module_;

    const char* title_;
    SampleLayout layout_;
    int bandCount_ = 0;
    bool isCutShort_ = false;
    std::vector<int> bands_;
};

} // namespace

std::unique_ptr<ImageDecoder> openThroughModule(const char* plugin, const char* title,
                                                const InputFile& source, const ReadOptions& options) {
    return std::make_unique<ModuleDecoder>(plugin, title, source, options);
}

} // namespace texelview::io

#include "io/codecs/decoder.h"
#include "io/codecs/encoder.h"
#include "io/metadata/exif.h"
#include "io/support/owned.h"
#include "io/support/parallel.h"

#include <QRegularExpression>
#include <QScopeGuard>
#include <QtEndian>

#include <avif/avif.h>

namespace texelview::io {
namespace {

/// Lets libavif convert to or from the image's own memory.
avifRGBImage viewOf(const texel::Image& image, const avifImage* coded) {
    avifRGBImage view{};
    avifRGBImageSetDefaults(&view, coded);
    view.depth = 8 * bytesPerSample(image.format().depth);
    view.pixels = const_cast<std::uint8_t*>(image.row<std::uint8_t>(0));
    // For limited range, libyuv caps a coefficient and misses saturated blue by up to ten levels.
    view.avoidLibYUV = coded->yuvRange == AVIF_RANGE_LIMITED;
    view.rowBytes = std::uint32_t(image.rowBytes());
    return view;
}

int orientationOf(const avifImage& image) {
    // By quarter turns anticlockwise, then by no mirror, top for bottom, and left for right.
    constexpr int orientations[4][3] = {{1, 4, 2}, {8, 5, 7}, {3, 2, 4}, {6, 7, 5}};
    const auto [axis] = image.imir;
    return orientations[image.transformFlags & AVIF_TRANSFORM_IROT ? image.irot.angle % 4 : 0]
                       [image.transformFlags & AVIF_TRANSFORM_IMIR ? 1 + axis % 2 : 0];
}

/// The types and contents of the boxes that lie one after another in the bytes.
std::vector<std::pair<QByteArray, QByteArray>> boxesIn(const QByteArray& bytes) {
    std::vector<std::pair<QByteArray, QByteArray>> boxes;
    for (qsizetype at = 0; at + 8 <= bytes.size();) {
        const qsizetype size = qFromBigEndian<quint32>(bytes.constData() + at);
        if (size < 8 || size > bytes.size() - at)
            break;
        boxes.emplace_back(bytes.mid(at + 4, 4),
                           QByteArray::fromRawData(bytes.constData() + at + 8, size - 8));
        at += size;
    }
    return boxes;
}

QByteArray boxIn(const QByteArray& bytes, const char* type) {
    for (const auto& [found, contents] : boxesIn(bytes))
        if (found == type)
            return contents;
    return {};
}

/// A crop, turn or mirror that is not marked essential may be ignored, so the file would have no one
/// look. The format forbids that, but older versions of libavif do not check.
void checkTransformsAreEssential(const QByteArray& file) {
    const QByteArray meta = boxIn(file, "meta").mid(4), itemProperties = boxIn(meta, "iprp");
    const auto properties = boxesIn(boxIn(itemProperties, "ipco"));
    const QByteArray associations = boxIn(itemProperties, "ipma");
    qsizetype at = 0;
    const auto read = [&](int bytes) {
        std::uint32_t value = 0;
        for (; bytes > 0 && at < associations.size(); --bytes)
            value = value << 8 | bytesOf(associations)[at++];
        return value;
    };
    const int itemBytes = read(1) > 0 ? 4 : 2, indexBytes = read(3) & 1 ? 2 : 1;
    for (auto items = read(4); items > 0 && at < associations.size(); --items) {
        read(itemBytes);
        for (auto count = read(1); count > 0; --count) {
            // Counted from 1; the top bit marks a property as essential.
            const auto index = read(indexBytes);
            if (index == 0 || index >> (8 * indexBytes - 1) || index > properties.size())
                continue;
            if (const auto& type = properties[index - 1].first;
                type == "clap" || type == "irot" || type == "imir")
                throw Damaged("its " + type.toStdString() + " transform is not marked essential");
        }
    }
}

class AvifDecoder : public ImageDecoder {
public:
    AvifDecoder(const InputFile& source, const ReadOptions& options)
        : source_(source), bytes_(source.all()), decoder_(allocated(avifDecoderCreate())) {
        decoder_->maxThreads = threadCount();
        decoder_->imageDimensionLimit = 0;
        // Files from older encoders break these rules, and every browser shows them.
        decoder_->strictFlags = AVIF_STRICT_DISABLED;
        check(avifDecoderSetIOMemory(decoder_.get(), bytesOf(bytes_), bytes_.size()));
        check(avifDecoderParse(decoder_.get()));
        checkTransformsAreEssential(bytes_);
        const avifImage& image = *decoder_->image;
        header_.size = texel::checkedSize(image.width, image.height);
        header_.depth = image.depth > 8 ? texel::Depth::U16 : texel::Depth::U8;
        header_.model = image.yuvFormat == AVIF_PIXEL_FORMAT_YUV400 ? ColorModel::Gray : ColorModel::Rgb;
        header_.hasAlpha = decoder_->alphaPresent;
        // RGB that is computed from other channels lies between their levels.
        if (image.yuvRange == AVIF_RANGE_FULL &&
            (header_.model == ColorModel::Gray ||
             image.matrixCoefficients == AVIF_MATRIX_COEFFICIENTS_IDENTITY))
            header_.storedWhite = storedWhiteOf(int(image.depth), header_.depth);
        if (boxIn(bytes_, "ftyp").contains("tmap")) {
            header_.remarks << Text::tr("Its HDR gain map is not read, and is dropped from any output.");
            header_.unreadParts << Text::tr("its HDR gain map");
        }
        header_.frameCount = decoder_->imageCount;
        AvifDecoder::seek(frameIndex(options, header_.frameCount));
        header_.orientation = orientationOf(image);
        if (avifCropRect crop{};
            (image.transformFlags & AVIF_TRANSFORM_CLAP) &&
            avifCropRectConvertCleanApertureBox(&crop, &image.clap, image.width, image.height,
                                                AVIF_PIXEL_FORMAT_YUV444, &decoder_->diag))
            header_.crop = {int(crop.x), int(crop.y), int(crop.width), int(crop.height)};
        header_.iccProfile = copyOf(image.icc.data, image.icc.size);
        header_.color = describeCodePoints(image.colorPrimaries, image.transferCharacteristics);
        header_.metadata.exif = bareExif(copyOf(image.exif.data, image.exif.size));
        header_.metadata.xmp = copyOf(image.xmp.data, image.xmp.size);
    }

    /// libavif sees only the primary item, and libheif all of them.
    QStringList unreadParts() const override {
        if (!header_.unreadParts.isEmpty() || header_.frameCount > 1)
            return header_.unreadParts;
        try {
            const auto items = openHeic(source_, {});
            // It also counts a grid's tiles, unless the file hides them.
            const bool isGrid = boxIn(boxIn(bytes_, "meta").mid(4), "iref").contains("dimg");
            return items->header().frameCount > 1 && !isGrid ? QStringList{Text::tr("its other pictures")}
                                                             : items->unreadParts();
        } catch (const texel::Error&) {
            return {Text::tr("any other pictures in it, which libheif cannot list")};
        }
    }

    bool seek(int frame) override {
        frame_ = frame;
        if (avifImageTiming timing{};
            header_.frameCount > 1 &&
            avifDecoderNthImageTiming(decoder_.get(), frame, &timing) == AVIF_RESULT_OK)
            header_.metadata.milliseconds = 1000 * timing.duration;
        return true;
    }

    void decode(DecodeTarget& canvas) override {
        // libavif cannot be stopped within a frame, so those that lead to this one are asked for singly.
        const int keyFrame = int(avifDecoderNearestKeyframe(decoder_.get(), frame_));
        const int current = decoder_->imageIndex;
        for (int frame = current >= keyFrame && current <= frame_ ? current : keyFrame; frame <= frame_;
             ++frame) {
            check(avifDecoderNthImage(decoder_.get(), frame));
            canvas.advance(0);
        }
        const avifImage* image = decoder_->image;
        if (texel::checkedSize(image->width, image->height) != header_.size)
            throw Damaged("its pixels are not of the size that it states");
        avifRGBImage view = viewOf(canvas.image, image);
        check(avifImageYUVToRGB(image, &view));
    }

private:
    void check(avifResult result) const {
        if (result == AVIF_RESULT_OK)
            return;
        const QString detail = decoder_->diag.error;
        // libavif refuses a large size before it lets us see it.
        if (const auto size = QRegularExpression(R"(too large\D*(\d+) ?x ?(\d+))").match(detail);
            size.hasMatch())
            throw unsupported("AVIF as large as " +
                              texel::toString(texel::checkedSize(size.captured(1).toDouble(),
                                                                 size.captured(2).toDouble())));
        if (result == AVIF_RESULT_TRUNCATED_DATA || detail.contains("truncated"))
            throw Damaged::cutShort();
        if (result == AVIF_RESULT_REFORMAT_FAILED)
            throw unsupported("this AVIF colour matrix");
        throw Damaged(detail.isEmpty() ? avifResultToString(result) : detail.toStdString());
    }

    const InputFile& source_;
    QByteArray bytes_;
    Owned<avifDecoder, avifDecoderDestroy> decoder_;
    int frame_ = 0;
};

void checkEncoding(avifResult result) {
    if (result != AVIF_RESULT_OK)
        throw texel::Error(std::string("the AVIF encoder failed: ") + avifResultToString(result));
}

Owned<avifImage, avifImageDestroy> codedImageOf(const EncodeJob& job) {
    const auto& [profile, exif, xmp] = std::tie(job.metadata.iccProfile, job.metadata.exif, job.metadata.xmp);
    const int depth = job.image.format().depth == texel::Depth::U8 ? 8 : 12;
    Owned<avifImage, avifImageDestroy> image(allocated(avifImageCreate(
        job.image.width(), job.image.height(), depth,
        job.isGrey()                                              ? AVIF_PIXEL_FORMAT_YUV400
        : !job.lossless() && job.options.chroma == Chroma::Halved ? AVIF_PIXEL_FORMAT_YUV420
                                                                  : AVIF_PIXEL_FORMAT_YUV444)));
    image->matrixCoefficients =
        job.lossless() && !job.isGrey() ? AVIF_MATRIX_COEFFICIENTS_IDENTITY : AVIF_MATRIX_COEFFICIENTS_BT601;
    if (profile.isEmpty()) {
        image->colorPrimaries = AVIF_COLOR_PRIMARIES_BT709;
        image->transferCharacteristics = AVIF_TRANSFER_CHARACTERISTICS_SRGB;
    }
    // These return a result only since libavif 1.0, and fail only for want of memory.
    static_cast<void>(avifImageSetProfileICC(image.get(), bytesOf(profile), profile.size()));
    static_cast<void>(avifImageSetMetadataXMP(image.get(), bytesOf(xmp), xmp.size()));
    if (!exif.isEmpty())
        static_cast<void>(avifImageSetMetadataExif(image.get(), bytesOf(exif), exif.size()));
    avifRGBImage view = viewOf(job.image, image.get());
    view.ignoreAlpha = !job.image.format().hasAlpha;
    // Its luma is a level short here and there.
    view.avoidLibYUV |= job.isGrey();
    if (depth == 12 && (job.image.format().storedWhite == 0 || job.image.format().storedWhite > 4095))
        job.remarks << Text::tr("AVIF holds 12 of the 16 bits.");
    checkEncoding(avifImageRGBToYUV(image.get(), &view));
    job.checkStop();

    return image;
}

} // namespace

std::unique_ptr<ImageDecoder> openAvif(const InputFile& source, const ReadOptions& options) {
    return std::make_unique<AvifDecoder>(source, options);
}

void writeAvif(const EncodeJob& job) {
    const Owned<avifEncoder, avifEncoderDestroy> encoder(allocated(avifEncoderCreate()));
    encoder->maxThreads = threadCount();
    // From 8 on, libaom encodes as for live video, which takes half as many bytes again. 7 takes a twentieth
    // more than 6, in half the time.
    const bool isLarge = job.image.size().pixels() > 6'000'000;
    encoder->speed = job.lossless() ? 8 : isLarge ? 7 : 6;
    encoder->autoTiling = job.lossless() || isLarge;
    encoder->minQuantizer = encoder->maxQuantizer =
        ((100 - job.options.quality.value_or(100)) * AVIF_QUANTIZER_WORST_QUALITY + 50) / 100;
    encoder->minQuantizerAlpha = encoder->maxQuantizerAlpha = AVIF_QUANTIZER_LOSSLESS;
    avifRWData encoded{};
    const auto release = qScopeGuard([&] { avifRWDataFree(&encoded); });
    encoder->timescale = 1000;
    job.forEachPage([&](const EncodeJob& page, int) {
        checkEncoding(
            avifEncoderAddImage(encoder.get(), codedImageOf(page).get(), page.milliseconds(),
                                job.pageCount > 1 ? AVIF_ADD_IMAGE_FLAG_NONE : AVIF_ADD_IMAGE_FLAG_SINGLE));
    });
    checkEncoding(avifEncoderFinish(encoder.get(), &encoded));
    job.file.append(encoded.data, encoded.size);
}

} // namespace texelview::io

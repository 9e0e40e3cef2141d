#include "io/codecs/decoder.h"
#include "io/codecs/jxl/jxl_quiet.h"
#include "io/codecs/jxl/jxl_support.h"
#include "io/metadata/exif.h"
#include "io/support/owned.h"

#include <jxl/decode.h>
#include <jxl/encode.h>

namespace texelview::io {
namespace {

/// Before libjxl 0.9, the queries about colour took a pixel format that they did not use.
template <typename Query, typename... Arguments>
bool queryColor(Query query, const JxlDecoder* decoder, Arguments... arguments) {
    if constexpr (std::is_invocable_v<Query, const JxlDecoder*, Arguments...>)
        return query(decoder, arguments...) == JXL_DEC_SUCCESS;
    else
        return query(decoder, nullptr, arguments...) == JXL_DEC_SUCCESS;
}

ColorDescription describe(const JxlColorEncoding& encoding) {
    const bool isGray = encoding.color_space == JXL_COLOR_SPACE_GRAY;
    const bool isDisplayP3 =
        encoding.primaries == JXL_PRIMARIES_P3 && encoding.white_point == JXL_WHITE_POINT_D65;
    // Its enumerations are the code points of H.273, but for the white point, which it keeps apart.
    auto result = describeCodePoints(isGray        ? 1
                                     : isDisplayP3 ? 12
                                                   : encoding.primaries,
                                     encoding.transfer_function);
    const auto at = [](const double* xy) { return Chromaticity{xy[0], xy[1]}; };
    if (!isGray)
        result.space.toSrgb = toSrgb({at(encoding.primaries_red_xy), at(encoding.primaries_green_xy),
                                      at(encoding.primaries_blue_xy), at(encoding.white_point_xy)})
                                  .value_or(texel::identityMatrix);
    if (!isGray && encoding.primaries == JXL_PRIMARIES_CUSTOM)
        result.name.replace("sRGB", "Custom primaries");
    if (encoding.transfer_function == JXL_TRANSFER_FUNCTION_GAMMA && encoding.gamma > 0) {
        result.space.curve = gammaCurve(1 / encoding.gamma);
        result.name += QString(", gamma %1").arg(1 / encoding.gamma, 0, 'g', 3);
    }
    return result;
}

class JpegXlDecoder : public ImageDecoder {
public:
    JpegXlDecoder(const InputFile& source, const ReadOptions& options)
        : bytes_(source.all()), stop_(options.stop) {
        header_.frameCount = 0;
        frame_ = options.frame - 1;
        try {
            readHeaders();
        } catch (const Damaged&) {
            if (header_.frameCount == 0)
                throw;
            damage_ = std::current_exception();
        }
        frame_ = frameIndex(options, header_.frameCount);
    }

    void checkLength() const override {
        if (damage_)
            std::rethrow_exception(damage_);
    }

    void decode(DecodeTarget& canvas) override {
        requireMemory(header_.size, 8);
        stop_ = canvas.stop();
        start(JXL_DEC_COLOR_ENCODING | JXL_DEC_FULL_IMAGE);
        JxlDecoder* decoder = decoder_.get();
        // libjxl divides before it rounds to integers.
        JxlDecoderSetUnpremultiplyAlpha(decoder, !header_.premultiplied);
        JxlDecoderSkipFrames(decoder, frame_);
        const auto format = pixelFormat(header_.depth, 4);
        for (auto event = JxlDecoderProcessInput(decoder); event != JXL_DEC_FULL_IMAGE;
             event = JxlDecoderProcessInput(decoder)) {
            canvas.advance(0);
            if (event == JXL_DEC_COLOR_ENCODING) {
                if (preferred_)
                    JxlDecoderSetPreferredColorProfile(decoder, &*preferred_);
            } else if (event != JXL_DEC_NEED_IMAGE_OUT_BUFFER ||
                       JxlDecoderSetImageOutBuffer(decoder, &format, canvas.image.row(0),
                                                   canvas.image.bytes()) != JXL_DEC_SUCCESS) {
                if (canvas.salvaging && event == JXL_DEC_NEED_MORE_INPUT &&
                    JxlDecoderFlushImage(decoder) == JXL_DEC_SUCCESS)
                    return;
                fail(event);
            }
        }
        canvas.advance(1);
        checkLength();
    }

    /// The layers of a still picture are otherwise merged into one frame.
    QStringList unreadParts() const override {
        const Owned<JxlDecoder, JxlDecoderDestroy> decoder(allocated(JxlDecoderCreate(nullptr)));
        JxlDecoderSetCoalescing(decoder.get(), JXL_FALSE);
        JxlDecoderSubscribeEvents(decoder.get(), JXL_DEC_FRAME);
        JxlDecoderSetInput(decoder.get(), bytesOf(bytes_), bytes_.size());
        int layers = 0;
        while (JxlDecoderProcessInput(decoder.get()) == JXL_DEC_FRAME)
            ++layers;
        QStringList parts = header_.unreadParts;
        if (layers > header_.frameCount)
            parts << Text::tr("its layers");
        return parts;
    }

private:
    void start(int events) {
        decoder_.reset(allocated(JxlDecoderCreate(nullptr)));
        JxlDecoderSetParallelRunner(decoder_.get(), runInParallel, &stop_);
        JxlDecoderSubscribeEvents(decoder_.get(), events);
        JxlDecoderSetKeepOrientation(decoder_.get(), JXL_TRUE);
        JxlDecoderSetInput(decoder_.get(), bytesOf(bytes_), bytes_.size());
    }

    [[noreturn]] static void fail(JxlDecoderStatus event) {
        throw event == JXL_DEC_NEED_MORE_INPUT ? Damaged::cutShort()
                                               : Damaged("its compressed data is corrupt");
    }

    void addFrame() {
        JxlFrameHeader frame{};
        JxlDecoderGetFrameHeader(decoder_.get(), &frame);
        if (++header_.frameCount != frame_ + 1 || !info_.have_animation || info_.animation.tps_numerator == 0)
            return;
        header_.metadata.milliseconds =
            1000.0 * frame.duration * info_.animation.tps_denominator / info_.animation.tps_numerator;
        header_.metadata.plays = int(std::min(info_.animation.num_loops, 65535U));
    }

    void readHeaders() {
        start(JXL_DEC_BASIC_INFO | JXL_DEC_COLOR_ENCODING | JXL_DEC_FRAME);
        for (auto event = JxlDecoderProcessInput(decoder_.get()); event != JXL_DEC_SUCCESS;
             event = JxlDecoderProcessInput(decoder_.get())) {
            if (event == JXL_DEC_BASIC_INFO)
                readBasicInfo();
            else if (event == JXL_DEC_COLOR_ENCODING)
                readColor();
            else if (event == JXL_DEC_FRAME)
                addFrame();
            else
                fail(event);
        }
        readBoxes();
    }

    void readBasicInfo() {
        JxlDecoderGetBasicInfo(decoder_.get(), &info_);
        header_.size = texel::checkedSize(info_.xsize, info_.ysize);
        header_.orientation = info_.orientation;
        header_.depth = info_.exponent_bits_per_sample > 0 ? texel::Depth::F32
                        : info_.bits_per_sample > 8        ? texel::Depth::U16
                                                           : texel::Depth::U8;
        header_.model = info_.num_color_channels == 1 ? ColorModel::Gray : ColorModel::Rgb;
        header_.hasAlpha = info_.alpha_bits > 0;
        if (info_.uses_original_profile && (!header_.hasAlpha || info_.alpha_bits == info_.bits_per_sample))
            header_.storedWhite = storedWhiteOf(int(info_.bits_per_sample), header_.depth);
        if (info_.exponent_bits_per_sample == 5 && info_.bits_per_sample == 16 && info_.uses_original_profile)
            header_.sampleDepth = texel::Depth::F16;
        if (info_.exponent_bits_per_sample == 0 && info_.bits_per_sample > 16)
            header_.remarks << Text::tr("Its samples were rounded to 16 bits.");
        if (info_.num_extra_channels > unsigned(header_.hasAlpha)) {
            header_.remarks << Text::tr("Its extra channels are not read.");
            header_.unreadParts << Text::tr("its extra channels");
        }
        header_.premultiplied = info_.alpha_premultiplied && header_.depth == texel::Depth::F32;
    }

    void readColor() {
        const JxlDecoder* decoder = decoder_.get();
        JxlColorEncoding encoding{};
        if (queryColor(JxlDecoderGetColorAsEncodedProfile, decoder, JXL_COLOR_PROFILE_TARGET_ORIGINAL,
                       &encoding)) {
            header_.color = describe(encoding);
            return;
        }
        std::size_t size = 0;
        queryColor(JxlDecoderGetICCProfileSize, decoder, JXL_COLOR_PROFILE_TARGET_ORIGINAL, &size);
        std::vector<std::uint8_t> bytes(size);
        queryColor(JxlDecoderGetColorAsICCProfile, decoder, JXL_COLOR_PROFILE_TARGET_ORIGINAL, bytes.data(),
                   size);
        const auto profile = parseProfile(copyOf(bytes.data(), size));
        if (profile && profile->model == ColorModel::Cmyk)
            throw unsupported("CMYK JPEG XL");
        if (info_.uses_original_profile)
            header_.iccProfile = copyOf(bytes.data(), size);
        else
            preferSpaceNear(profile ? profile->description : ColorDescription{});
    }

    /// Lossy files hold absolute colours, which libjxl delivers in a described space but not a profile's.
    void preferSpaceNear(ColorDescription original) {
        JxlColorEncoding encoding{};
        const bool isGray = header_.model == ColorModel::Gray;
        JxlColorEncodingSetToSRGB(&encoding, isGray);
        if (!isGray && original.space.toSrgb != texel::identityMatrix) {
            const auto [red, green, blue, white] = primariesOf(original.space.toSrgb);
            encoding.primaries = JXL_PRIMARIES_CUSTOM;
            std::ranges::copy(std::array{red.x, red.y}, encoding.primaries_red_xy);
            std::ranges::copy(std::array{green.x, green.y}, encoding.primaries_green_xy);
            std::ranges::copy(std::array{blue.x, blue.y}, encoding.primaries_blue_xy);
        }
        preferred_ = encoding;
        header_.color = ColorDescription{
            {texel::TransferCurve::srgb(), original.space.toSrgb}, HdrEncoding::None, original.name};
    }

    void readBoxes() {
        if (!info_.have_container)
            return;
        start(JXL_DEC_BOX);
        JxlDecoder* decoder = decoder_.get();
        JxlDecoderCloseInput(decoder);
        JxlDecoderSetDecompressBoxes(decoder, JXL_TRUE);
        std::vector<std::uint8_t> piece(1 << 16);
        QByteArray* box = nullptr;
        for (auto event = JXL_DEC_BOX; event == JXL_DEC_BOX || event == JXL_DEC_BOX_NEED_MORE_OUTPUT;) {
            event = JxlDecoderProcessInput(decoder);
            if (box)
                *box += copyOf(piece.data(), piece.size() - JxlDecoderReleaseBoxBuffer(decoder));
            if (event == JXL_DEC_BOX) {
                JxlBoxType type{};
                JxlDecoderGetBoxType(decoder, type, JXL_TRUE);
                if (copyOf(type, 4) == "jhgm")
                    header_.unreadParts << Text::tr("its HDR gain map");
                box = copyOf(type, 4) == "Exif"   ? &header_.metadata.exif
                      : copyOf(type, 4) == "xml " ? &header_.metadata.xmp
                                                  : nullptr;
            }
            if (box && box->size() > 64 << 20)
                throw Damaged("its metadata is absurdly large");
            if (box)
                JxlDecoderSetBoxBuffer(decoder, piece.data(), piece.size());
        }
        header_.metadata.exif = bareExif(header_.metadata.exif);
    }

    QuietJxl quiet_;
    QByteArray bytes_;
    std::stop_token stop_;
    Owned<JxlDecoder, JxlDecoderDestroy> decoder_;
    JxlBasicInfo info_{};
    std::optional<JxlColorEncoding> preferred_;
    int frame_ = 0;
    std::exception_ptr damage_;
};

} // namespace

std::unique_ptr<ImageDecoder> openJxl(const InputFile& source, const ReadOptions& options) {
    return std::make_unique<JpegXlDecoder>(source, options);
}

} // namespace texelview::io

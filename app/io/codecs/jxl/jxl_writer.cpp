#include "io/codecs/encoder.h"
#include "io/codecs/jxl/jxl_quiet.h"
#include "io/codecs/jxl/jxl_support.h"
#include "io/support/owned.h"
#include "io/support/recast.h"

#include <jxl/encode.h>

#include <cmath>

namespace texelview::io {
namespace {

/// libjxl aborts on a NaN, an infinity or a huge value in a lossy file.
float fitForLossyCoding(float sample) {
    constexpr float largestHalf = 65504;
    return std::isnan(sample) ? 0 : std::clamp(sample, -largestHalf, largestHalf);
}

class JpegXlWriter {
public:
    explicit JpegXlWriter(const EncodeJob& job)
        : job_(job), stop_(job.options.stop), encoder_(allocated(JxlEncoderCreate(nullptr))) {
        check(JxlEncoderSetParallelRunner(encoder_.get(), runInParallel, &stop_));
    }

    void write() {
        addHeader();
        addBox("Exif", job_.metadata.exif, QByteArray(4, 0));
        addBox("xml ", job_.metadata.xmp);
        addPixels();
        JxlEncoderCloseInput(encoder_.get());
        std::vector<std::uint8_t> piece(1 << 20);
        for (auto status = JXL_ENC_NEED_MORE_OUTPUT; status != JXL_ENC_SUCCESS;) {
            auto* end = piece.data();
            std::size_t room = piece.size();
            status = JxlEncoderProcessOutput(encoder_.get(), &end, &room);
            check(status);
            job_.file.append(piece.data(), end - piece.data());
        }
    }

private:
    void check(JxlEncoderStatus status) const {
        job_.checkStop();
        if (status != JXL_ENC_SUCCESS && status != JXL_ENC_NEED_MORE_OUTPUT)
            throw texel::Error("the JPEG XL encoder failed");
    }

    void addHeader() {
        const auto& format = job_.image.format();
        const bool isFloat = format.depth == texel::Depth::F32;
        if (!job_.metadata.exif.isEmpty() || !job_.metadata.xmp.isEmpty())
            check(JxlEncoderUseBoxes(encoder_.get()));
        JxlBasicInfo info{};
        JxlEncoderInitBasicInfo(&info);
        info.xsize = job_.image.width();
        info.ysize = job_.image.height();
        info.bits_per_sample = 8 * bytesPerSample(format.depth);
        info.exponent_bits_per_sample = isFloat ? 8 : 0;
        info.num_color_channels = job_.isGrey() ? 1 : 3;
        info.uses_original_profile = job_.lossless();
        if (format.hasAlpha) {
            info.num_extra_channels = 1;
            info.alpha_bits = info.bits_per_sample;
            info.alpha_exponent_bits = info.exponent_bits_per_sample;
        }
        check(JxlEncoderSetBasicInfo(encoder_.get(), &info));
        if (const auto& profile = job_.metadata.iccProfile; !profile.isEmpty())
            return check(JxlEncoderSetICCProfile(encoder_.get(), bytesOf(profile), profile.size()));
        JxlColorEncoding encoding{};
        (isFloat ? JxlColorEncodingSetToLinearSRGB : JxlColorEncodingSetToSRGB)(&encoding, job_.isGrey());
        check(JxlEncoderSetColorEncoding(encoder_.get(), &encoding));
    }

    void addBox(const char* type, const QByteArray& data, const QByteArray& prefix = {}) {
        if (const QByteArray box = prefix + data; !data.isEmpty())
            check(JxlEncoderAddBox(encoder_.get(), type, bytesOf(box), box.size(), JXL_FALSE));
    }

    void addPixels() {
        const auto& image = job_.image;
        auto* settings = allocated(JxlEncoderFrameSettingsCreate(encoder_.get(), nullptr));
        check(JxlEncoderFrameSettingsSetOption(settings, JXL_ENC_FRAME_SETTING_EFFORT,
                                               job_.lossless() ? 3 : 7));
        check(JxlEncoderFrameSettingsSetOption(settings, JXL_ENC_FRAME_SETTING_KEEP_INVISIBLE,
                                               job_.lossless()));
        // Quality 90 is distance 1, at which differences are just too small to see.
        const float distance = 0.1F + 0.09F * float(100 - job_.options.quality.value_or(100));
        check(job_.lossless() ? JxlEncoderSetFrameLossless(settings, JXL_TRUE)
                              : JxlEncoderSetFrameDistance(settings, distance));
        const std::size_t rowBytes = job_.rowBytes();
        // libjxl 0.7 aborts on premultiplied input.
        const bool divide = image.format().hasAlpha && image.format().premultiplied;
        const bool tame = image.format().depth == texel::Depth::F32 && !job_.lossless();
        std::vector<std::byte> packed(
            job_.channelCount() == 4 && !divide && !tame ? 0 : rowBytes * image.height());
        for (int y = 0; !packed.empty() && y < image.height(); ++y) {
            job_.packRow(y, &packed[rowBytes * y]);
            const std::span samples(reinterpret_cast<float*>(&packed[rowBytes * y]),
                                    rowBytes / sizeof(float));
            for (std::size_t i = 0, last = job_.channelCount() - 1; divide && i < samples.size();
                 i += last + 1)
                for (float& color : samples.subspan(i, last))
                    color = samples[i + last] > 0 ? color / samples[i + last] : 0;
            if (tame)
                std::ranges::transform(samples, samples.begin(), fitForLossyCoding);
        }
        if (divide && hasBareLight(image))
            job_.remarks << Text::tr(
                "Light under an alpha of 0 is lost, as the output's colour is not premultiplied.");
        requireMemory(image.size(), job_.lossless() ? losslessJxlBytesPerPixel : 56);
        const auto format = pixelFormat(image.format().depth, job_.channelCount());
        check(JxlEncoderAddImageFrame(settings, &format, packed.empty() ? image.row(0) : packed.data(),
                                      rowBytes * image.height()));
    }

    QuietJxl quiet_;
    const EncodeJob& job_;
    std::stop_token stop_;
    Owned<JxlEncoder, JxlEncoderDestroy> encoder_;
};

} // namespace

void writeJxl(const EncodeJob& job) {
    JpegXlWriter(job).write();
}

} // namespace texelview::io

#include "io/codecs/decoder.h"
#include "io/metadata/exif.h"
#include "io/support/owned.h"
#include "io/support/samples.h"

#include <QRegularExpression>
#include <QtEndian>

#include <libheif/heif.h>

#include <algorithm>

namespace texelview::io {
namespace {

void check(const heif_error& error) {
    if (error.code == heif_error_Ok)
        return;
    // libheif may refuse a large size before it lets us see it.
    if (error.subcode == heif_suberror_Security_limit_exceeded) {
        if (const auto size = QRegularExpression(R"((\d+)x(\d+))").match(error.message); size.hasMatch())
            throw unsupported("HEIC as large as " +
                              texel::toString(texel::checkedSize(size.captured(1).toDouble(),
                                                                 size.captured(2).toDouble())));
    } else if (error.code == heif_error_Memory_allocation_error) {
        throw std::bad_alloc();
    }
    // Since iOS 18, a gain map is an item of a kind that older versions lose track of.
    const QString message = error.message;
    if (heif_get_version_number() < 0x01120000 && (message.contains("Metadata not correctly assigned") ||
                                                   message.contains("Too many auxiliary image references")))
        throw texel::Error(
            std::string("this HEIC file, as iOS 18 writes them, needs libheif 1.18 or later; this one is ") +
            heif_get_version());
    if (error.subcode == heif_suberror_End_of_data)
        throw Damaged::cutShort();
    if (error.code == heif_error_Unsupported_feature || error.code == heif_error_Unsupported_filetype)
        throw texel::Error(error.message);
    throw Damaged(error.message);
}

class HeicDecoder : public ImageDecoder {
public:
    HeicDecoder(const InputFile& source, const ReadOptions& options) : bytes_(source.all()) {
        static const heif_error started = heif_init(nullptr);
        check(started);
        context_.reset(allocated(heif_context_alloc()));
        check(heif_context_read_from_memory_without_copy(context_.get(), bytes_.constData(), bytes_.size(),
                                                         nullptr));
        chooseImage(options);
        // libheif applies the container's crop, turn and mirror; Exif's orientation only repeats them.
        header_.size = texel::checkedSize(heif_image_handle_get_width(handle_.get()),
                                          heif_image_handle_get_height(handle_.get()));
        header_.depth = heif_image_handle_get_luma_bits_per_pixel(handle_.get()) > 8 ? texel::Depth::U16
                                                                                     : texel::Depth::U8;
        header_.hasAlpha = heif_image_handle_has_alpha_channel(handle_.get());
        header_.premultiplied = heif_image_handle_is_premultiplied_alpha(handle_.get());
        header_.storedWhite =
            storedWhiteOf(heif_image_handle_get_luma_bits_per_pixel(handle_.get()), header_.depth);
        if (heif_image_handle_get_number_of_auxiliary_images(handle_.get(),
                                                             LIBHEIF_AUX_IMAGE_FILTER_OMIT_ALPHA) > 0 ||
            heif_image_handle_has_depth_image(handle_.get())) {
            header_.remarks << Text::tr("Its gain map, depth map or matte is not read.");
            header_.unreadParts << Text::tr("its gain map, depth map or matte");
        }
        readColor();
        readMetadata();
    }

    /// Newer versions of libheif decode what there is of a file that ends within its pixels.
    void checkLength() const override {
        for (quint64 at = 0, size = 8, end = bytes_.size(); size >= 8 && at + 16 <= end; at += size) {
            const char* box = bytes_.constData() + at;
            size = qFromBigEndian<quint32>(box);
            size = size == 1 ? qFromBigEndian<quint64>(box + 8) : size;
            if (size <= end - at)
                continue;
            if (QByteArrayView(box + 4, 4) == "mdat")
                throw Damaged::cutShort();
            return;
        }
    }

    void decode(DecodeTarget& canvas) override {
        const bool deep = header_.depth == texel::Depth::U16, alpha = header_.hasAlpha;
        const auto chroma =
            deep ? (alpha ? heif_chroma_interleaved_RRGGBBAA_LE : heif_chroma_interleaved_RRGGBB_LE)
                 : (alpha ? heif_chroma_interleaved_RGBA : heif_chroma_interleaved_RGB);
        heif_image* image = nullptr;
        check(heif_decode_image(handle_.get(), &image, heif_colorspace_RGB, chroma, nullptr));
        const Owned<heif_image, heif_image_release> owner(image);
        const texel::Size size{heif_image_get_width(image, heif_channel_interleaved),
                               heif_image_get_height(image, heif_channel_interleaved)};
        const int bits = heif_image_get_bits_per_pixel_range(image, heif_channel_interleaved);
        if (size != header_.size || bits > 16 || (bits > 8) != deep)
            throw Damaged("its pixels are not of the size that it states");
        const SampleLayout layout{
            .alpha = alpha, .channels = alpha ? 4 : 3, .bits = deep ? 16 : 8, .maximum = (1U << bits) - 1};
        int stride = 0;
        const auto* stored = heif_image_get_plane_readonly(image, heif_channel_interleaved, &stride);
        std::vector<std::uint8_t> scratch;
        for (int y = 0; y < size.height; ++y) {
            unpackRow(layout, stored + std::ptrdiff_t{stride} * y, size.width, canvas.image.row(y), scratch);
            canvas.finishedRows(y + 1);
        }
        if (!canvas.salvaging)
            checkLength();
    }

private:
    /// The primary image is the first frame, wherever the file keeps it.
    void chooseImage(const ReadOptions& options) {
        heif_item_id primary = 0;
        check(heif_context_get_primary_image_ID(context_.get(), &primary));
        std::vector<heif_item_id> images(heif_context_get_number_of_top_level_images(context_.get()));
        heif_context_get_list_of_top_level_image_IDs(context_.get(), images.data(), int(images.size()));
        std::erase(images, primary);
        images.insert(images.begin(), primary);
        header_.frameCount = int(images.size());
        heif_image_handle* handle = nullptr;
        check(heif_context_get_image_handle(context_.get(), images[frameIndex(options, header_.frameCount)],
                                            &handle));
        handle_.reset(handle);
    }

    void readColor() {
        header_.iccProfile.resize(qsizetype(heif_image_handle_get_raw_color_profile_size(handle_.get())));
        if (!header_.iccProfile.isEmpty())
            check(heif_image_handle_get_raw_color_profile(handle_.get(), header_.iccProfile.data()));
        if (const auto profile = parseProfile(header_.iccProfile);
            profile && profile->model == ColorModel::Gray)
            header_.model = ColorModel::Gray;
        heif_color_profile_nclx* nclx = nullptr;
        if (heif_image_handle_get_nclx_color_profile(handle_.get(), &nclx).code != heif_error_Ok || !nclx)
            return;
        const Owned<heif_color_profile_nclx, heif_nclx_color_profile_free> owner(nclx);
        header_.color = describeCodePoints(nclx->color_primaries, nclx->transfer_characteristics);
    }

    void readMetadata() {
        const auto* handle = handle_.get();
        std::vector<heif_item_id> blocks(heif_image_handle_get_number_of_metadata_blocks(handle, nullptr));
        heif_image_handle_get_list_of_metadata_block_IDs(handle, nullptr, blocks.data(), int(blocks.size()));
        for (const auto block : blocks) {
            QByteArray data(qsizetype(heif_image_handle_get_metadata_size(handle, block)), 0);
            check(heif_image_handle_get_metadata(handle, block, data.data()));
            if (qstrcmp(heif_image_handle_get_metadata_type(handle, block), "Exif") == 0)
                header_.metadata.exif = bareExif(data);
            else if (qstrcmp(heif_image_handle_get_metadata_content_type(handle, block),
                             "application/rdf+xml") == 0)
                header_.metadata.xmp = data;
        }
    }

    QByteArray bytes_;
    Owned<heif_context, heif_context_free> context_;
    Owned<heif_image_handle, heif_image_handle_release> handle_;
};

} // namespace

std::unique_ptr<ImageDecoder> openHeic(const InputFile& source, const ReadOptions& options) {
    return std::make_unique<HeicDecoder>(source, options);
}

} // namespace texelview::io

#include "io/codecs/jpeg/jpeg_compressor.h"

#include "base/messages.h"
#include "io/metadata/carriers.h"

namespace texelview::io {

Compressor::Compressor() : jpeg_destination_mgr{} {
    init_destination = term_destination = [](j_compress_ptr) {};
    empty_output_buffer = [](j_compress_ptr to) -> boolean {
        try {
            static_cast<Compressor*>(to->dest)->flush(0);
            return TRUE;
        } catch (const std::bad_alloc&) {
            to->err->msg_code = JERR_OUT_OF_MEMORY;
        }
        to->err->error_exit(reinterpret_cast<j_common_ptr>(to));
        return FALSE;
    };
    info.err = &errors;
    errors.guard([&] { jpeg_create_compress(&info); });
    info.dest = this;
    flush(buffer_.size());
}

void Compressor::setResolution(const Metadata& metadata) {
    if (const auto& dots = metadata.dotsPerInch) {
        info.density_unit = 1;
        info.X_density = UINT16(std::clamp(std::round(dots->width()), 1.0, 65535.0));
        info.Y_density = UINT16(std::clamp(std::round(dots->height()), 1.0, 65535.0));
    }
}

void Compressor::writeMetadata(const Metadata& metadata, QStringList& remarks) {
    constexpr qsizetype maxMarkerSize = 65533;
    const auto write = [&](int code, QByteArrayView mark, const QByteArray& data, const char* name) {
        const QByteArray marker = mark.toByteArray() + data;
        if (marker.size() > maxMarkerSize)
            remarks << Text::tr("Not carried to JPEG: %1 of more than 64 KB.").arg(name);
        else if (!data.isEmpty())
            errors.guard([&] { jpeg_write_marker(&info, code, bytesOf(marker), unsigned(marker.size())); });
    };
    write(JPEG_APP0 + 1, exifMark, metadata.exif, "Exif");
    write(JPEG_APP0 + 1, xmpMark, metadata.xmp, "XMP");
    write(JPEG_APP0 + 13, photoshopMark, photoshopResourcesOf(metadata.iptc), "IPTC");
    for (const auto& [key, text] : metadata.texts)
        if (key == "Comment")
            write(JPEG_COM, {}, QByteArray::fromStdString(losslessBytes(text)), "COM");
    if (const auto& profile = metadata.iccProfile; !profile.isEmpty())
        errors.guard([&] { jpeg_write_icc_profile(&info, bytesOf(profile), unsigned(profile.size())); });
}

QByteArray Compressor::finish() {
    errors.guard([&] { jpeg_finish_compress(&info); });
    flush(free_in_buffer);
    return std::move(output_);
}

void Compressor::flush(std::size_t unused) {
    output_.append(reinterpret_cast<const char*>(buffer_.data()), qsizetype(buffer_.size() - unused));
    next_output_byte = buffer_.data();
    free_in_buffer = buffer_.size();
}

} // namespace texelview::io

#pragma once

#include "io/support/failure.h"

#include <array>
#include <csetjmp>
#include <cstdio>

#include <jpeglib.h>

#include <jerror.h>

namespace texelview::io {

constexpr QByteArrayView exifMark("Exif\0\0", 6), xmpMark("http://ns.adobe.com/xap/1.0/\0", 29),
    photoshopMark("Photoshop 3.0\0", 14);

/// Turns libjpeg's long jumps into exceptions.
class JpegErrors : public jpeg_error_mgr {
public:
    JpegErrors() : jpeg_error_mgr{} {
        jpeg_std_error(this);
        error_exit = [](j_common_ptr info) {
            auto& self = *static_cast<JpegErrors*>(info->err);
            self.format_message(info, self.message_.data());
            std::longjmp(self.jump_, 1);
        };
        output_message = [](j_common_ptr) {};
    }

    /// The calls must hold nothing that has a destructor.
    template <typename Calls>
    void guard(Calls calls) {
        if (setjmp(jump_) != 0)
            raise();
        calls();
    }

private:
    [[noreturn]] void raise() const {
        switch (msg_code) {
        case JERR_OUT_OF_MEMORY: throw std::bad_alloc();
        case JWRN_JPEG_EOF: throw Damaged::cutShort();
        case JERR_BAD_PRECISION: throw unsupported(std::to_string(msg_parm.i[0]) + "-bit JPEG");
        case JERR_SOF_UNSUPPORTED: throw unsupported("lossless or hierarchical JPEG");
        default: throw Damaged(message_.data());
        }
    }

    std::jmp_buf jump_{};
    std::array<char, JMSG_LENGTH_MAX> message_{};
};

} // namespace texelview::io

#pragma once

#include "core/pass.h"
#include "host/row_kernels.h"

namespace texel::host {

/// Turns stored rows into working pixels.
class Decoder {
public:
    explicit Decoder(const detail::Encoding& encoding);
    void operator()(const void* stored, int count, Rgba* out, int outStride = 1) const {
        decode_(stored, count, tables_, out, outStride);
    }

private:
    RowKernels::Decode decode_;
    DecodeTables tables_{};
    std::shared_ptr<const void> storage_;
};

/// Turns working pixels into stored rows.
class Encoder {
public:
    explicit Encoder(const detail::Encoding& encoding);
    void operator()(const Rgba* pixels, int count, void* stored) const {
        encode_(pixels, count, tables_, stored);
    }

private:
    RowKernels::Encode encode_;
    EncodeTables tables_{};
    std::shared_ptr<const void> storage_;
};

} // namespace texel::host
